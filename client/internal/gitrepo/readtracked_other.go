//go:build !linux

package gitrepo

func readWithoutLinks(string, int64) ([]byte, bool) { return nil, false }
