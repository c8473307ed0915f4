//go:build !unix

package home

// checkPrivate has nothing to check, since Windows gives each user a temporary folder.
func checkPrivate(string) error { return nil }
