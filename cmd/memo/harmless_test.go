package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/harness"
	"github.com/memo/memo/internal/gittest"
)

func TestASessionLeavesNothingInTheRepo(t *testing.T) {
	s := joined(t).session("s1")
	repo := gittest.At(t, s.dir)
	repo.Write("a/b/c.go", "package b\n\nfunc C() {}\n")
	repo.Commit("Add a package")
	files := func() (names string) {
		s.must(filepath.WalkDir(s.dir, func(path string, _ os.DirEntry, err error) error {
			names += path + "\n"
			return err
		}))
		return names
	}
	status, before := repo.Git("status", "--porcelain"), files()

	s.start("startup")
	s.prompt("Read a/b/c.go. Always run the linter before a commit.")
	s.agent().expect(true, "verified", "memo_note", `{"text": "C does nothing", "evidence": ["a/b/c.go#C"]}`)
	for _, path := range []string{"a/b/c.go", ".git/config"} {
		input := object{"file_path": filepath.Join(s.dir, path)}
		s.hook("PreToolUse", object{"tool_name": "Read", "tool_input": input})
		s.use("Read", input, "text", object{})
	}
	s.bash("go test -v ./...", passingTests, 0)
	s.hook("Stop", nil)
	s.end()

	if got := files(); got != before || repo.Git("status", "--porcelain") != status {
		t.Errorf("the repo had\n%s\nand has\n%s", before, got)
	}
}

func TestNoCommandIsApprovedOrRewritten(t *testing.T) {
	t.Parallel()
	repo := uploaderRepo(t)
	repo.Write(".claude/settings.local.json", `{"permissions": {"deny": ["Bash(git push --force:*)"]}}`)
	ann := newPerson(t, repo.Dir)
	ann.run("init", "--harness", "claude")
	var settings struct {
		Permissions struct{ Allow, Deny []string }
	}
	ann.must(json.Unmarshal([]byte(ann.read(filepath.Join(repo.Dir, ".claude", "settings.local.json"))), &settings))
	ann.has(fmt.Sprint(settings.Permissions.Deny), "[Bash(git push --force:*)]")
	for _, rule := range settings.Permissions.Allow {
		if !strings.HasPrefix(rule, "mcp__memo") {
			t.Errorf("init allowed %s", rule)
		}
	}

	// Reading a noted file makes the hook answer, which it otherwise need not.
	ann.run("note", "Uploads are tried three times", "--evidence", "src/upload.ts#upload")
	exact := []string{"grep x sixty.txt | wc -l", "git diff > p.patch", "head -825 a > b"}
	for _, command := range exact {
		ann.none(ann.session("s1").bash(command, passingTests, 0).HookSpecificOutput.UpdatedToolOutput.Stdout)
	}
	for i, command := range append(exact, "git push --force") {
		for _, name := range []string{"claude", "codex"} {
			payload := fmt.Sprintf(`{"session_id": "%s%d", "tool_name": "Bash", "tool_input": {"command": %q}}`, name, i, "cat src/upload.ts && "+command)
			ann.has(ann.feed(payload, "hook", "PreToolUse", "--harness", name), "three times", "!permissionDecision", "!updatedInput", `!"decision"`)
		}
	}
}

func TestHooksAnswerNothingToInputOfAnotherShape(t *testing.T) {
	ann := joined(t)
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "PreCompact", "SessionEnd"} {
		for _, stdin := range []string{"", "[]", `{"session_id": 5}`, `{"session_id": "s`} {
			ann.none(ann.feed(stdin, "hook", event))
		}
		ann.has(ann.hookLog(), " "+event+": stdin is not")
	}
}

func TestRendersOfAHugeTranscriptReadOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	ann := newPerson(t, t.TempDir())
	const size = 200 << 20
	path := writeTranscript(t, usageLine(1, 10, 100))
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	ann.must(err)
	defer file.Close()
	put := func(offset int64, line string) {
		_, err := file.WriteAt([]byte("\n"+line+"\n"), offset)
		ann.must(err)
	}
	for offset := int64(1 << 20); offset <= size; offset += 1 << 20 {
		put(offset, "{}") // the holes between these lines take no space
	}
	payload := fmt.Sprintf(`{"session_id":"s1","transcript_path":%q}`, path)
	total := func() int64 { return decoded[harness.UsageReport](ann, "usage", "--offline").Models[0].AllTime }
	ann.feed(payload, "statusline")
	total() // reads to the end

	put(size/2, usageLine(2, 10, 5000)) // only a second reading would see it
	put(size+4, usageLine(3, 10, 59))
	var renders errgroup.Group
	for range 10 {
		renders.Go(func() error {
			ann.has(ann.feed(payload, "statusline"), "memo")
			return nil
		})
	}
	ann.must(renders.Wait())
	ann.must(os.Remove(path)) // so that the total is the renders' alone
	if got := total(); got != 159 {
		t.Errorf("the ledger has %d output tokens", got)
	}
}
