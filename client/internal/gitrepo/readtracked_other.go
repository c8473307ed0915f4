//go:build !linux

package gitrepo

func readWithoutLinks(string, int64, []byte) ([]byte, bool) { return nil, false }

func matchesStat(string, []byte) bool { return false }
