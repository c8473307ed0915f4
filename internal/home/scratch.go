package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/memo/memo/internal/problem"
)

// nowhere stands for memo's folder when the environment names none. Nothing can be made in it.
const nowhere = Folder(os.DevNull)

// Find is [Dir] for a caller that can do without a folder, and treats it as one that is
// empty and cannot be written.
func Find(getenv func(string) string) Folder {
	dir, err := Dir(getenv)
	if err != nil {
		return nowhere
	}
	return Folder(dir)
}

// IsWritable makes the folder if it can. It tries a write, since a sandbox may refuse what
// the modes allow.
func IsWritable(f Folder) bool {
	if os.MkdirAll(string(f), folderMode) != nil {
		return false
	}
	lock, err := os.OpenFile(f.ConfigLock(), os.O_CREATE|os.O_WRONLY, fileMode)
	return err == nil && lock.Close() == nil
}

// Scratch returns a temporary folder to stand in for one that cannot be written. It is the
// same for each of a user's processes, so that they share its caches.
func Scratch(unwritable Folder) (Folder, error) {
	dir := filepath.Join(os.TempDir(), "memo-"+Name(strconv.Itoa(os.Geteuid()), string(unwritable)))
	err := os.Mkdir(dir, folderMode)
	if errors.Is(err, fs.ErrExist) {
		err = checkPrivate(dir)
	}
	if err != nil {
		return "", problem.Wrap(fmt.Errorf("memo can write neither to its own folder nor to a temporary one: %w", err), "set MEMO_HOME or TMPDIR to a folder that you can write")
	}
	return Folder(dir), nil
}
