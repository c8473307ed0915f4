//go:build !linux && !darwin

package gitrepo

import "os"

type fileInfo struct{}

func (*fileInfo) lstat(path string) error {
	_, err := os.Lstat(path)
	return err
}

func (*fileInfo) matches([]byte) bool { return false }
