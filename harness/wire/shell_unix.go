//go:build unix

package wire

// shellProgram returns the shell in which harnesses run hooks.
func shellProgram() string { return "/bin/sh" }
