package wire

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/memo/memo/internal/textfmt"
)

// cutWord undoes textfmt.ShellWord on the first word of command. It fails for any other
// spelling, so a word that it accepts has no expansion or operator in it.
func cutWord(command string) (word, rest string, ok bool) {
	var text strings.Builder
	quoted := false
	i := 0
	for ; i < len(command) && (quoted || command[i] != ' '); i++ {
		switch {
		case command[i] == '\'':
			quoted = !quoted
		case !quoted && strings.HasPrefix(command[i:], `\'`):
			i++
			fallthrough
		default:
			text.WriteByte(command[i])
		}
	}
	word = text.String()
	return word, strings.TrimPrefix(command[i:], " "), textfmt.ShellWord(word) == command[:i]
}

// shellProgram returns the shell in which harnesses run hooks. On Windows that is Git
// Bash, which Git's installer leaves off PATH, where "bash" may be WSL's.
func shellProgram() string {
	if runtime.GOOS != "windows" {
		return "/bin/sh"
	}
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
