//go:build unix

package shell

// Program returns the shell in which harnesses run hooks.
func Program() string { return "/bin/sh" }
