package wire

import (
	"path"
	"strings"

	"github.com/memo/memo/harness/wire/internal/shell"
)

// program is how committed files call memo, and the name of its MCP server.
const program = "memo"

// A command is a call of memo that a file holds.
type command struct {
	program string
	args    string
	line    string // as a shell gets it; "" for the MCP server, which is started directly
}

// portable returns binary as a shell on its system can run it. A file name that
// would not be recognized as memo's later gives way to the plain name.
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

// These make one word that is a path while it exists, and then memo's name.
const orNameOpen, orNameClose = `"$(command -v `, `|| echo ` + program + `)" `

// commandLine lets a binary that npm or its like installed give way to the one
// on PATH, because an upgrade of memo or of Node may move it.
func commandLine(binary, args string) string {
	if strings.Contains(binary, "/node_modules/") {
		return orNameOpen + shell.Quote(binary) + " " + orNameClose + args
	}
	return shell.Quote(binary) + " " + args
}

// parseCommand undoes commandLine.
func parseCommand(line string) (command, bool) {
	call, orName := strings.CutPrefix(line, orNameOpen)
	binary, args, ok := shell.Cut(call)
	if ok && orName {
		args, ok = strings.CutPrefix(args, orNameClose)
	}
	return command{binary, args, line}, ok && isMemo(binary)
}

func (s *site) pathAdvice() string {
	where := "the folder that holds it"
	if s.binary != program {
		where = path.Dir(s.binary)
	}
	return "Put memo on your PATH (add " + where + "): committed files call it by name."
}
