package journal

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/memo/memo/internal/home"
)

func TestWhatWasKeptForARemovedWorkTreeGoesWithItsLastSession(t *testing.T) {
	for name, c := range map[string]struct{ removed, idle, wired, want bool }{
		"still there": {idle: true, want: true},
		"just used":   {removed: true, want: true},
		"wired":       {removed: true, idle: true, wired: true, want: true},
		"done with":   {removed: true, idle: true},
	} {
		folder, root := home.Folder(t.TempDir()), t.TempDir()
		stateDir := folder.StateDir(root)
		s := Of(stateDir, "s")
		files := []string{filepath.Join(folder.Served(root), "record"), folder.FilesDB(root) + "-wal", home.StateDir(stateDir).Figures()}
		err := errors.Join(Claim(stateDir, root), s.Describe(About{ID: "s"}))
		if c.wired {
			files = append(files, home.StateDir(stateDir).Wiring())
		}
		for _, file := range files {
			err = errors.Join(err, home.CacheJSON(file, 1))
		}
		if c.idle {
			err = errors.Join(err, os.Chtimes(s.path(aboutFile), time.Time{}, time.Now().Add(-2*lifetime)))
		}
		if c.removed {
			err = errors.Join(err, os.Remove(root))
		}
		if err != nil {
			t.Fatal(err)
		}
		SweepAll(string(folder))
		for _, file := range files {
			if isGone(file) == c.want {
				t.Errorf("%s: want %s kept: %v", name, file, c.want)
			}
		}
	}
}
