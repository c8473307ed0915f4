//go:build !unix

package gitrepo

// isOwn leaves it to git, whose rules for Windows' owners are many.
func isOwn(...string) bool { return false }
