package wire

import (
	"fmt"
	"path"
	"strings"

	"github.com/memo/memo/internal/textfmt"
)

// program is how committed files call memo, and the name of its MCP server.
const program = "memo"

// A command is a call of memo that a file holds.
type command struct {
	program string
	args    string
	line    string // for a shell, with failures showing; "" for the MCP server, which is started directly
	orName  bool   // where program is gone, the memo on PATH runs
}

// portable returns binary as a shell on its system can run it. If memo could not
// later recognize the file name as its own, it returns the plain name instead.
func portable(binary string) string {
	if len(binary) > 2 && (binary[1:3] == `:\` || binary[:2] == `\\`) {
		binary = strings.ReplaceAll(binary, `\`, "/")
	}
	if !isMemo(binary) {
		return program
	}
	return binary
}

// isMemo accepts memo, memo.exe, memo-1.2 and the like, in any folder.
func isMemo(binary string) bool {
	rest, ok := strings.CutPrefix(path.Base(strings.ReplaceAll(binary, `\`, "/")), program)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], ".-_"))
}

// The shell finds a function before a program, and needs no process to choose one.
const (
	preferOpen   = "[ -x "
	preferFormat = preferOpen + `%s ] && ` + program + `() { %[1]s "$@"; }; `
)

// ignoreFailure ends each command, because a harness may block the agent when a hook
// fails. memo logs its own errors, so this hides only that memo is missing.
const ignoreFailure = " 2>/dev/null || true"

// commandLine calls binary while it exists and then the memo on PATH, because an
// upgrade may move it.
func commandLine(binary, args string) string {
	if binary == program {
		return program + " " + args
	}
	return fmt.Sprintf(preferFormat, textfmt.ShellWord(binary)) + program + " " + args
}

// parseCommand undoes commandLine. It also knows the lines of earlier releases,
// so that they can be replaced or removed.
func parseCommand(line string) (c command, ok bool) {
	c.line = strings.TrimSuffix(line, ignoreFailure)
	if rest, prefers := strings.CutPrefix(c.line, preferOpen); prefers {
		c.program, _, _ = cutWord(rest)
		c.args, ok = strings.CutPrefix(c.line, commandLine(c.program, ""))
		c.orName = true
	} else if rest, looksUp := strings.CutPrefix(c.line, `"$(command -v `); looksUp {
		if c.program, rest, ok = cutWord(rest); ok {
			c.args, ok = strings.CutPrefix(rest, `|| echo `+program+`)" `)
		}
	} else {
		c.program, c.args, ok = cutWord(c.line)
	}
	return c, ok && isMemo(c.program)
}

func (s *site) pathAdvice() string {
	where := "the folder that holds it"
	if s.binary != program {
		where = path.Dir(s.binary)
	}
	return "Put memo on your PATH (add " + where + "): committed files call it by name."
}
