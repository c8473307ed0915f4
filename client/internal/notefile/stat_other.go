//go:build !linux && !darwin

package notefile

import (
	"os"
	"path/filepath"
)

// statIn has only the time of modification to go by.
func statIn(dir *os.File, name string) (status, error) {
	if dir != nil {
		name = filepath.Join(dir.Name(), name)
	}
	info, err := os.Lstat(name)
	if err != nil {
		return status{}, err
	}
	return status{isDir: info.IsDir(), size: info.Size(), modified: info.ModTime().UnixNano(), changed: info.ModTime().UnixNano()}, nil
}
