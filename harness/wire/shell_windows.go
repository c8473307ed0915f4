package wire

import (
	"os"
	"os/exec"
	"path/filepath"
)

// shellProgram returns the shell in which harnesses run hooks, which is Git Bash. Git's
// installer leaves it off PATH, where "bash" may be WSL's and see other paths.
func shellProgram() string {
	if named := os.Getenv("CLAUDE_CODE_GIT_BASH_PATH"); named != "" {
		return named
	}
	if git, err := exec.LookPath("git"); err == nil {
		for _, top := range []string{"..", `..\..`} { // from cmd, or from mingw64\bin
			if bash, err := exec.LookPath(filepath.Join(filepath.Dir(git), top, "bin", "bash.exe")); err == nil {
				return bash
			}
		}
	}
	return "bash"
}
