//go:build !linux && !darwin

package gitrepo

import "os"

func matchesStat(path string, _ []byte) (bool, error) {
	_, err := os.Lstat(path)
	return false, err
}
