package checkout_test

import (
	"fmt"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

// BenchmarkLens asks for a lens, as a new process would, whose 100 candidates are
// all in one state. They are about 100 files, and pinned at 20 commits.
func BenchmarkLens(b *testing.B) {
	for _, c := range []struct {
		name  string
		state workspace.State
		code  string // what each file then holds
	}{
		{"unchanged", workspace.Verified, ""},
		{"changed", workspace.Stale, "export function f%d() { return -1; }\n"},
		{"removed", workspace.Stale, "// %d\n"},
		{"unmerged", workspace.Elsewhere, "export function f%d() { return -1; }\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			repo, home := gittest.New(b), b.TempDir()
			opts := client.Options{Dir: repo.Dir, Getenv: func(name string) string { return map[string]string{"MEMO_HOME": home}[name] }}
			start := repo.Commit("Start")
			memo := must(client.Init(b.Context(), opts, client.Joining{}))
			defer memo.Close()
			repo.Git("checkout", "-qb", "feature")
			noteFiles(b, repo, memo)
			if c.state == workspace.Elsewhere {
				repo.Git("checkout", "-qB", "main", start)
			}
			for i := 0; i < 100 && c.code != ""; i++ {
				repo.Write(fmt.Sprintf("src/%d.ts", i), fmt.Sprintf(c.code, i))
			}
			repo.Commit("Change")
			if n := len(must(memo.List(b.Context(), client.Selection{States: []workspace.State{c.state}}))); n != 100 {
				b.Fatalf("%d notes are %s", n, c.state)
			}
			for b.Loop() {
				reader := must(client.Open(b.Context(), opts))
				must(reader.Context(b.Context(), "rounding", 0))
				_ = reader.Close()
			}
		})
	}
}

func noteFiles(b *testing.B, repo *gittest.Repo, memo *client.Client) {
	for commit := range 20 {
		var notes []client.Note
		for i := commit * 5; i < commit*5+5; i++ {
			repo.Write(fmt.Sprintf("src/%d.ts", i), fmt.Sprintf("export function f%d() { return %[1]d; }\n", i))
			notes = append(notes, client.Note{Text: fmt.Sprintf("Rounding rule %d", i), Evidence: []string{fmt.Sprintf("src/%d.ts#f%[1]d", i)}})
		}
		repo.Commit("Add")
		must(memo.NoteAll(b.Context(), notes))
	}
}
