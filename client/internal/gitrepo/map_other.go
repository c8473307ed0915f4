//go:build !linux && !darwin

package gitrepo

import "os"

func withContent(path string, use func([]byte)) error {
	content, err := os.ReadFile(path)
	if err == nil {
		use(content)
	}
	return err
}
