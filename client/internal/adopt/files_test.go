package adopt

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/memo/memo/client/internal/checkout"
	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/gittest"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

func machineAt(t *testing.T, dir, home string, skipped *[]string) Machine {
	repo, err := gitrepo.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = repo.Close() })
	getenv := func(name string) string { return map[string]string{"HOME": home}[name] }
	return Machine{Repo: repo, Getenv: getenv, Skipped: func(why string) { *skipped = append(*skipped, why) }}
}

func TestFindsThisReposMemoriesFromAWorktree(t *testing.T) {
	repo, home := gittest.New(t), t.TempDir()
	repo.Write(".serena/memories/db/pool.md", "Serena knows the pool has ten slots.")
	repo.Write("memory-bank/techContext.md", "Cline knows the shop runs on Node.")
	repo.Write("memory-bank/journal/monday.md", "A journal says what was done today.")
	repo.Write("memory-bank/big.md", strings.Repeat("word ", maxFileSize/4))
	repo.Commit("Start")
	worktree := filepath.Join(t.TempDir(), "tree")
	repo.Git("worktree", "add", "-q", worktree)
	root := realPath(repo.Dir)
	claude := ".claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(root, "-")
	group := "# Task Group: Work\nscope: all of it\napplies_to: cwd=%s; reuse_rule=safe in " + root + "\n\n## Task 1: Ship\n\n### keywords\n\n- one, two, three, four\n\n" +
		"## User preferences\n\n- Codex knows the user wants %s. [Task 1]\n\n"
	for name, content := range map[string]string{
		claude + "/memory/MEMORY.md":          "- [Tests](tests.md) — the index only points at a topic\n- Claude knows the queue is slow.\n",
		claude + "/memory/tests.md":           "---\nname: tests\nmetadata:\n  type: feedback\n---\nRun tests on a real database.\n\n**Why:** mocks hid a bug.\n",
		claude + "-2/memory/MEMORY.md":        "Another repo has this memory.",
		".gemini/projects.json":               fmt.Sprintf(`{"projects": {%q: "listed"}}`, root),
		".gemini/tmp/listed/memory/a.md":      "Gemini knows the cache is shared.",
		".gemini/tmp/marked/.project_root":    root,
		".gemini/tmp/marked/memory/MEMORY.md": "Gemini knows the logs are rotated.",
		".gemini/tmp/other/.project_root":     root + "-2",
		".gemini/tmp/other/memory/MEMORY.md":  "Another repo has this memory.",
		".codex/memories/MEMORY.md":           fmt.Sprintf(group+group, root+"-2", "another repo", "/tmp/x and cwd="+root+"/web", "short replies"),
	} {
		write(t, filepath.Join(home, name), content)
	}

	var skipped, got []string
	files, err := machineAt(t, worktree, home, &skipped).Read(t.Context(), worktree, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		for _, p := range file.Points {
			got = append(got, fmt.Sprintf("%s:%d %t %s: %s", strings.Replace(file.Name, claude, "CLAUDE", 1), p.Line, file.Tracked, p.Type, p.Text()))
		}
	}
	want := []string{
		".serena/memories/db/pool.md:1 true fact: Serena knows the pool has ten slots.",
		"memory-bank/techContext.md:1 true fact: Cline knows the shop runs on Node.",
		"~/CLAUDE/memory/MEMORY.md:2 false fact: Claude knows the queue is slow.",
		"~/CLAUDE/memory/tests.md:6 false convention: Run tests on a real database. Why: mocks hid a bug.",
		"~/.gemini/tmp/listed/memory/a.md:1 false fact: Gemini knows the cache is shared.",
		"~/.gemini/tmp/marked/memory/MEMORY.md:1 false fact: Gemini knows the logs are rotated.",
		"~/.codex/memories/MEMORY.md:27 false preference: Codex knows the user wants short replies.",
		"left out the plans and logs in memory-bank (1 file); name one, or the folder, to adopt it",
		"skipped memory-bank/big.md: it is over 1 MiB; split it",
	}
	if diff := cmp.Diff(want, append(got, skipped...)); diff != "" {
		t.Error(diff)
	}
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	const text = "# Café\n\n- Prices are in €, with\n  tax.\n- Never round twice.\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	windows, _ := charmap.Windows1252.NewEncoder().String(text)
	path := filepath.Join(t.TempDir(), "notes.md")
	for _, saved := range []string{
		text, utf16, windows, "\ufeff" + text, strings.ReplaceAll(text, "- ", "-\u00a0"),
		strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), "---\ntitle: Notes\n---\n" + text,
	} {
		write(t, path, saved)
		read, _, err := readText(path)
		if got := describe(split(read)); err != nil || got != "fact: Café: Prices are in €, with tax.\nconvention: Café: Never round twice.\n" {
			t.Errorf("%q gives %q, %v", saved, got, err)
		}
	}
}

func TestBlameFindsTheCommitThatWroteEachPoint(t *testing.T) {
	const first, branched, merged, unsaved = "The first point is as old as the file.\n\n", "A second point came on a branch.\n\n",
		"A third point was written in the merge.\n\n", "A fourth point is not committed yet.\n"
	repo := gittest.New(t)
	repo.Write("old.md", first)
	want := []string{repo.Commit("Start")}
	repo.Git("checkout", "-qb", "topic")
	repo.Write("old.md", first+branched)
	want = append(want, repo.Commit("Add"))
	repo.Git("checkout", "-q", "main")
	repo.Commit("Go on")
	repo.Git("merge", "-q", "--no-ff", "--no-commit", "topic")
	repo.Write("old.md", first+branched+merged)
	want = append(want, repo.Commit("Merge"))
	repo.Git("mv", "old.md", "new.md")
	want = append(want, repo.Commit("Rename"))
	repo.Write("new.md", strings.ReplaceAll(first+branched+merged, " point ", "\r\n**point** "))
	last := repo.Commit("Reformat")
	repo.Write("new.md", first+branched+merged+unsaved)

	m := machineAt(t, repo.Dir, t.TempDir(), new([]string))
	clone := &checkout.Clone{Repo: m.Repo}
	pinner := Pinner{Clone: clone, Here: clone.Commit(t.Context(), last)}
	files, err := m.Read(t.Context(), repo.Dir, []string{"new.md"})
	if err != nil {
		t.Fatal(err)
	}
	files[0].Modified = pinner.Here.HeadTime().Add(-time.Second)
	past, err := pinner.history(t.Context(), files[0])
	var got []string
	for _, p := range files[0].Points {
		got = append(got, past.lastEdit(p).Commit)
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
