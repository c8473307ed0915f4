package journal

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/memo/memo/internal/home"
)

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
