package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/internal/home"
)

const treeFile = "tree.json"

// A tree says which work tree a state folder is for, since its name is a hash.
type tree struct {
	Version int    `json:"version"`
	Root    string `json:"root"`
}

// Claim records a state folder's work tree, so that [SweepAll] can tell when that is gone.
func Claim(stateDir, root string) error { return Session(stateDir).Save(treeFile, tree{version, root}) }

// SweepAll sweeps every work tree's sessions, and then deletes what else was kept for
// the removed ones that have none left. Dir is memo's folder.
func SweepAll(dir string) {
	for _, stateDir := range StateDirs(dir) {
		Sweep(stateDir)
		var t tree
		if len(All(stateDir)) > 0 || !Session(stateDir).Load(treeFile, &t) || t.Version != version || !isGone(t.Root) {
			continue
		}
		// A wired one may be on a disk that is not mounted, and has its files' originals here.
		if isGone(home.StateDir(stateDir).Wiring()) {
			forget(home.Folder(dir), t.Root)
		}
	}
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// forget leaves what it cannot delete, all of which is a cache.
func forget(folder home.Folder, root string) {
	copies, _ := os.ReadDir(folder.Copies())
	for _, file := range copies {
		if path := filepath.Join(folder.Copies(), file.Name()); strings.HasPrefix(path, folder.FilesDB(root)) {
			_ = os.Remove(path)
		}
	}
	_ = os.RemoveAll(folder.Served(root))
	_ = os.RemoveAll(folder.StateDir(root))
}

// StateDirs returns the state folder of each work tree that memo has worked in, including
// those that are gone.
func StateDirs(dir string) (dirs []string) {
	clones := home.Folder(dir).Clones()
	entries, _ := os.ReadDir(clones)
	for _, entry := range entries {
		dirs = append(dirs, filepath.Join(clones, entry.Name()))
	}
	return dirs
}

// Everywhere returns a session's folder in each work tree that it has been in, starting
// with the one where it was last. Dir is memo's folder.
func Everywhere(dir, id string) (sessions []Session) {
	seen := map[Session]time.Time{}
	for _, stateDir := range StateDirs(dir) {
		s := Of(stateDir, id)
		if info, err := os.Stat(s.path(aboutFile)); err == nil {
			sessions, seen[s] = append(sessions, s), info.ModTime()
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return seen[b].Compare(seen[a]) })
	return sessions
}

// Neighbours returns the sessions of this one's work tree.
func (s Session) Neighbours() []Session { return All(filepath.Dir(filepath.Dir(string(s)))) }
