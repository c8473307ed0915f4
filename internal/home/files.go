package home

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/memo/memo/internal/atomicfile"
)

// What these functions make in memo's folder is for its user alone.
const folderMode, fileMode = 0o700, 0o600

// Append adds text to a file in one write, so that other processes' lines stay
// whole. It returns the file's new size.
func Append(path, text string) (size int64, err error) {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, fileMode)
	if err != nil {
		return 0, err
	}
	_, err = file.WriteString(text)
	size, seekErr := file.Seek(0, io.SeekCurrent)
	return size, errors.Join(err, seekErr, file.Close())
}

// AppendJSON adds a line of JSON. The line break comes first, so that a torn line
// before it spoils only itself.
func AppendJSON(path string, value any) error {
	line, err := json.Marshal(value)
	if err == nil {
		_, err = Append(path, "\n"+string(line))
	}
	return err
}

// CacheJSON replaces a file that can be made again, so it does not wait for the disk.
func CacheJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	return atomicfile.WriteCache(path, data, fileMode)
}

// Lock waits for other processes to let go of a lock file, or for ctx to end.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
