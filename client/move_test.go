package client_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/gittest"
)

func TestARepoWithNoRemoteKeepsItsNotesWhenItsFolderIsRenamed(t *testing.T) {
	t.Parallel()
	env := map[string]string{"MEMO_HOME": t.TempDir()}
	notesAfterInit := func(dir, text string) int {
		memo, err := client.Init(t.Context(), client.Options{Dir: dir, Getenv: func(name string) string { return env[name] }}, client.Joining{})
		if err != nil {
			t.Fatal(err)
		}
		defer memo.Close()
		if _, err := memo.Note(t.Context(), client.Note{Text: text}); err != nil {
			t.Fatal(err)
		}
		all, err := memo.List(t.Context(), client.Selection{})
		if err != nil {
			t.Fatal(err)
		}
		return len(all)
	}
	repo, stranger := gittest.Init(t), gittest.Init(t)
	repo.Write("a", "mine")
	repo.Commit("Start")
	stranger.Write("a", "theirs")
	stranger.Commit("Start")
	notesAfterInit(repo.Dir, "Before")
	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(repo.Dir, moved); err != nil {
		t.Fatal(err)
	}
	if n := notesAfterInit(stranger.Dir, "Unrelated"); n != 1 {
		t.Errorf("another repo has %d notes", n)
	}
	if n := notesAfterInit(moved, "After"); n != 2 {
		t.Errorf("the moved repo has %d notes", n)
	}
}
