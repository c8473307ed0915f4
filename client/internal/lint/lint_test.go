package lint

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/gittest"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

func open(t *testing.T, r *gittest.Repo) *gitrepo.Repo {
	t.Helper()
	repo, err := gitrepo.Open(r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = repo.Close() })
	return repo
}

func run(t *testing.T, r *gittest.Repo, opts Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), open(t, r), opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// describe puts each commit's subject in place of its id and date.
func describe(r *gittest.Repo, findings []Finding) (text string) {
	commit := regexp.MustCompile(`[0-9a-f]{7} \([\d-]+\)`)
	for _, f := range findings {
		if f.Commit != "" {
			f.Reason = commit.ReplaceAllString(f.Reason, r.Git("log", "-1", "--format=#%s", f.Commit))
		}
		text += fmt.Sprintf("%s:%d %s %s: %s", f.File, f.Line, f.Kind, f.Reference, f.Reason)
		if f.Fixable {
			text += " => " + f.Suggestion
		} else if f.Suggestion != "" {
			text += " ?> " + f.Suggestion
		}
		text += "\n"
	}
	return text
}

// TestHistories runs the archives of testdata. A file N/PATH is written in the Nth
// commit, or removed if it is empty. "want" has the findings, "shallow" those of a
// clone of depth 1, and fixed/PATH a file after the fix.
func TestHistories(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			parts := map[string]map[string]string{}
			for _, file := range archive.Files {
				part, path, _ := strings.Cut(file.Name, "/")
				if parts[part] == nil {
					parts[part] = map[string]string{}
				}
				parts[part][path] = string(file.Data)
			}
			r := gittest.New(t)
			for n := 1; parts[fmt.Sprint(n)] != nil; n++ {
				for path, content := range parts[fmt.Sprint(n)] {
					if content == "" {
						r.Remove(path)
					} else {
						r.Write(path, content)
					}
				}
				r.Commit(fmt.Sprint(n))
			}
			if diff := cmp.Diff(parts["want"][""], describe(r, run(t, r, Options{}).Findings)); diff != "" {
				t.Error(diff)
			}
			if want, asked := parts["shallow"][""]; asked {
				shallow := r.Clone("--depth=1")
				if diff := cmp.Diff(want, describe(shallow, run(t, shallow, Options{}).Findings)); diff != "" {
					t.Error("in a shallow clone:", diff)
				}
			}
			left := run(t, r, Options{Fix: true}).Findings
			for path, want := range parts["fixed"] {
				got, _ := os.ReadFile(filepath.Join(r.Dir, path))
				if diff := cmp.Diff(want, string(got)); diff != "" {
					t.Error(path, diff)
				}
			}
			if diff := cmp.Diff(describe(r, left), describe(r, run(t, r, Options{}).Findings)); diff != "" {
				t.Error("after the fix:", diff)
			}
		})
	}
}

const cart = "export function total(items: number[]) {\n  return items.reduce((a, b) => a + b, 0);\n}\n"

// moved returns a repo whose src/cart.ts became src/basket.ts after the files were written.
func moved(t *testing.T, files map[string]string) *gittest.Repo {
	r := gittest.New(t)
	r.Write("src/cart.ts", cart)
	for path, content := range files {
		r.Write(path, content)
	}
	r.Commit("1")
	r.Git("mv", "src/cart.ts", "src/basket.ts")
	r.Commit("2")
	return r
}

func TestAFixKeepsEveryOtherByte(t *testing.T) {
	const text = "---\ntitle: Café\n---\n\n• “Voilà”: `src/cart.ts`  \n\n```sh\ncat src/cart.ts\n```\nlast: src/cart.ts"
	files, want := map[string]string{}, map[string]string{}
	for i, e := range []encoding.Encoding{
		encoding.Nop, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for j, ends := range [][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\r\n", "\n", "\n"}} {
			var saved strings.Builder
			for n, line := range strings.Split(text, "\n") {
				if n > 0 {
					saved.WriteString(ends[n%len(ends)])
				}
				saved.WriteString(line)
			}
			path := fmt.Sprintf(".claude/rules/%d-%d.md", i, j)
			files[path], _ = e.NewEncoder().String(saved.String())
			want[path], _ = e.NewEncoder().String(strings.ReplaceAll(saved.String(), "cart", "basket"))
		}
	}
	r := moved(t, files)
	lines := map[string][]int{}
	for _, f := range run(t, r, Options{Fix: true}).Fixed {
		lines[f.File] = append(lines[f.File], f.Line)
	}
	for path := range files {
		got, _ := os.ReadFile(filepath.Join(r.Dir, path))
		if string(got) != want[path] || !slices.Equal(lines[path], []int{5, 8, 10}) {
			t.Errorf("%s was fixed at lines %v, and is %q", path, lines[path], got)
		}
	}
}

func TestDiscovery(t *testing.T) {
	read := []string{
		".claude/CLAUDE.md", ".claude/rules/a/b.md", ".clinerules/style.md", ".cursor/rules/a.mdc", ".cursorrules", ".github/copilot-instructions.md",
		".github/instructions/go.instructions.md", ".hermes.md", ".serena/memories/layout.md", "AGENTS.md", "AGENTS.override.md", "CLAUDE.local.md",
		"GEMINI.md", "app/.cursor/rules/b.mdc", "app/CLAUDE.local.md", "app/CLAUDE.md", "docs/one.md", "docs/two.md", "memory-bank/progress.md",
	}
	files := map[string]string{}
	for _, path := range append(slices.Clone(read), "README.md", "node_modules/x/AGENTS.md", "testdata/CLAUDE.md", "docs/quoted.md") {
		files[path] = "text\n"
	}
	outside := filepath.Join(t.TempDir(), "outside.md")
	if err := os.WriteFile(outside, []byte("[x](secret.md)"), 0o600); err != nil {
		t.Fatal(err)
	}
	maps.Copy(files, map[string]string{
		".gitignore":     "CLAUDE.local.md\n.claude/\n",
		"AGENTS.md":      "See @docs/one.md, `@docs/quoted.md`, @out.md, @../outside.md and @" + outside,
		"docs/one.md":    "@two.md",
		"docs/two.md":    "@./one.md",
		"big/AGENTS.md":  strings.Repeat("x", maxFileSize+1),
		"long/AGENTS.md": strings.Repeat("- a/b\n", maxMentions+1),
		"junk/AGENTS.md": "a\x00b",
	})
	r := moved(t, files)
	for link, target := range map[string]string{"CLAUDE.md": "AGENTS.md", "out.md": outside} {
		if err := os.Symlink(target, filepath.Join(r.Dir, link)); err != nil {
			t.Skip("no symlinks here:", err)
		}
	}
	want := &Report{Files: read, Findings: []Finding{}, Skipped: []string{
		"big/AGENTS.md was skipped: it is over 1 MiB; split it",
		"junk/AGENTS.md was skipped: it is not text; save it as UTF-8",
		"long/AGENTS.md was skipped: it has over 10,000 references; split it",
		"out.md was skipped: it links to no file of this repository",
	}}
	if diff := cmp.Diff(want, run(t, r, Options{}), cmp.AllowUnexported(Finding{})); diff != "" {
		t.Error(diff)
	}
	for _, given := range []string{outside, filepath.Join(r.Dir, "out.md")} {
		if _, err := Run(t.Context(), open(t, r), Options{Files: []string{given}}); err == nil || !strings.Contains(err.Error(), "outside this repository") {
			t.Errorf("%s gave %v", given, err)
		}
	}
}

func TestInstructionsInAnIgnoredFolder(t *testing.T) {
	const text = "`src/cart.ts`, `src/built.ts` and [notes](notes.md)\n"
	r := moved(t, map[string]string{
		".gitignore": ".claude/\nsrc/built.ts\n", ".claude/CLAUDE.md": text, ".claude/rules/a.md": text, ".claude/notes.md": "Notes.\n",
	})
	want := ".claude/CLAUDE.md:1 path src/cart.ts: moved to src/basket.ts in #2 => src/basket.ts\n" +
		".claude/rules/a.md:1 path src/cart.ts: moved to src/basket.ts in #2 => src/basket.ts\n"
	if diff := cmp.Diff(want, describe(r, run(t, r, Options{}).Findings)); diff != "" {
		t.Error(diff)
	}
}

func TestChangesThatAreNotCommitted(t *testing.T) {
	r := moved(t, map[string]string{"AGENTS.md": "`src/cart.ts`\n\n`taxRate()`\n", "src/tax.ts": "export function taxRate(n) { return table[n] * 2 }\n"})
	r.Remove("src/basket.ts")
	r.Write("lib/basket.ts", cart)
	r.Write("src/tax.ts", "export function vatRate(n) { return table[n] * 2 }\n")
	index, _ := os.ReadFile(filepath.Join(r.Dir, ".git", "index"))
	want := "AGENTS.md:1 path src/cart.ts: moved to lib/basket.ts in #2 and later => lib/basket.ts\n" +
		"AGENTS.md:3 symbol taxRate(): renamed to vatRate in the work tree => vatRate()\n"
	if diff := cmp.Diff(want, describe(r, run(t, r, Options{}).Findings)); diff != "" {
		t.Error(diff)
	}
	if after, _ := os.ReadFile(filepath.Join(r.Dir, ".git", "index")); !bytes.Equal(index, after) {
		t.Error("git's index was written")
	}
}

func TestABaseHidesOnlyWhatWasDeadThere(t *testing.T) {
	r := moved(t, map[string]string{"CLAUDE.md": "`src/cart.ts`\n", "docs/old.md": "`src/cart.ts` and `src/empty/`\n"})
	if err := os.Mkdir(filepath.Join(r.Dir, "src", "empty"), 0o700); err != nil {
		t.Fatal(err)
	}
	r.Git("mv", "CLAUDE.md", "AGENTS.md")
	r.Write("GEMINI.md", "@docs/old.md and `src/never.ts`\n")
	want := "GEMINI.md:1 path src/never.ts: does not exist\n"
	if diff := cmp.Diff(want, describe(r, run(t, r, Options{Base: "HEAD"}).Findings)); diff != "" {
		t.Error(diff)
	}
	if all := run(t, r, Options{}).Findings; len(all) != 3 {
		t.Errorf("without a base: %+v", all)
	}
}

func TestClonesThatLackSomething(t *testing.T) {
	r := moved(t, map[string]string{"AGENTS.md": "`src/cart.ts`, `taxRate` and `lib/tax.ts`\n", "lib/tax.ts": "export const taxRate = 2\n"})
	r.Git("config", "uploadpack.allowFilter", "true")
	for _, flag := range []string{"--filter=blob:none", "--filter=tree:0", "--sparse"} {
		got := run(t, r.Clone(flag), Options{}).Findings
		if len(got) != 1 || got[0].Reference != "src/cart.ts" {
			t.Errorf("with %s: %+v", flag, got)
		}
	}
	empty := gittest.New(t)
	empty.Write("AGENTS.md", "[guide](docs/guide.md)\n")
	if got := describe(empty, run(t, empty, Options{}).Findings); got != "AGENTS.md:1 path docs/guide.md: does not exist\n" {
		t.Errorf("before the first commit: %s", got)
	}
}

func TestTheCacheOfALargeRepoNeverWaits(t *testing.T) {
	files := map[string]string{"AGENTS.md": "`src/cart.ts`\n"}
	for i := range 100 {
		files[fmt.Sprintf("%s/%d", strings.Repeat("d", 200), i)] = "x"
	}
	r := moved(t, files)
	cache := Cache{open(t, r), filepath.Join(t.TempDir(), "lint.json")}
	expect := func(when string, count int, due bool) {
		t.Helper()
		if got, gotDue, err := cache.Recent(t.Context()); err != nil || len(got) != count || gotDue != due {
			t.Errorf("%s: %d findings, due %v, %v", when, len(got), gotDue, err)
		}
	}
	expect("at first", 0, true)
	if _, err := cache.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect("after a refresh", 1, false)
	r.Commit("3")
	expect("after a commit", 1, true)
	r.Git("switch", "-qc", "other", "HEAD~2")
	expect("on another branch", 0, true)
	r.Git("switch", "-q", "main")
	r.Write("AGENTS.md", "`src/basket.ts`\n")
	expect("once mended", 0, true)
}

// Whatever the text, a fix changes only the name that moved.
func TestAnyTextIsCheckedAndFixedSafely(t *testing.T) {
	pieces := []string{"\n", "\n\n", "\r\n", "- ", "# ", "`", "`", "```\n", "```ts\n", "├── ", "[", "](", ")", "(", "{", "*", ". ", " in ", " ", " ", "@", "|", "#", "::", ".",
		"src/cart.ts", "src/cart.ts", "src/", "../", "total", "Cart", "é", " = 3", " 1.2+", "npm run ", "make ", "cd ", "---\nglobs: ", "\n---\n", "<!-- memo-lint-ignore -->"}
	random := rand.New(rand.NewPCG(1, 2))
	files := map[string]string{"package.json": "{}", "Makefile": "all:\n"}
	for i := range 60 {
		var text strings.Builder
		for range 400 {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		files[fmt.Sprintf(".claude/rules/%d.md", i)] = text.String()
	}
	r := moved(t, files)
	if len(run(t, r, Options{Fix: true}).Fixed) == 0 {
		t.Error("nothing was fixed")
	}
	for path, before := range files {
		if after, _ := os.ReadFile(filepath.Join(r.Dir, path)); strings.ReplaceAll(string(after), "basket", "cart") != before {
			t.Errorf("%q became %q", before, after)
		}
	}
}
