package verify

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// command is one simple command of a shell line, without its redirections.
type command struct {
	words     string
	settings  []string // the NAME=value words before it
	succeeded bool     // it must have exited 0 if the line did
}

func (c command) String() string { return strings.Join(append(slices.Clip(c.settings), c.words), " ") }

// covers reports whether running c counts as running wanted.
func (c command) covers(wanted command) bool {
	return c.words == wanted.words && !slices.ContainsFunc(wanted.settings, func(s string) bool { return !slices.Contains(c.settings, s) })
}

func (c command) isHidden() bool { return !c.succeeded }

func (c command) changesFolder() bool { return strings.HasPrefix(c.words, "cd ") }

// Mask replaces the commands of a shell line by their hashes. That is enough to know
// them again, so a line that can never be evidence need not be kept.
func Mask(line string) string {
	var masked []string
	for _, c := range commandsIn(line) {
		masked = append(masked, c.masked().String())
	}
	return strings.Join(masked, "; ")
}

func (c command) masked() command {
	masked := command{words: hash([]byte(c.words)), succeeded: c.succeeded}
	if c.changesFolder() {
		masked.words = "cd " + masked.words
	}
	for _, setting := range c.settings {
		masked.settings = append(masked.settings, "_="+hash([]byte(setting)))
	}
	return masked
}

// commandsIn lists the simple commands of a shell line.
func commandsIn(line string) []command {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	source := func(node syntax.Node) string {
		return line[min(int(node.Pos().Offset()), len(line)):min(int(node.End().Offset()), len(line))]
	}
	var commands []command
	decisive := succeededLast(file.Stmts)
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			return !isCall
		}
		c, words := command{succeeded: slices.Contains(decisive, call)}, make([]string, len(call.Args))
		for i, word := range call.Args {
			words[i] = source(word)
		}
		for _, setting := range call.Assigns {
			c.settings = append(c.settings, source(setting))
		}
		if slices.Contains([]string{"exit", "exec", "trap", "return"}, words[0]) {
			decisive = nil // the line may have ended here
		}
		c.words = strings.Join(words, " ")
		commands = append(commands, c)
		return false
	})
	return commands
}

func succeededLast(list []*syntax.Stmt) []*syntax.CallExpr {
	if len(list) == 0 {
		return nil
	}
	return succeeded(list[len(list)-1])
}

func succeeded(stmt *syntax.Stmt) []*syntax.CallExpr {
	if stmt == nil || stmt.Negated || stmt.Background || stmt.Coprocess {
		return nil
	}
	switch command := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return []*syntax.CallExpr{command}
	case *syntax.Subshell:
		return succeededLast(command.Stmts)
	case *syntax.Block:
		return succeededLast(command.Stmts)
	case *syntax.TimeClause:
		return succeeded(command.Stmt)
	case *syntax.BinaryCmd:
		switch command.Op {
		case syntax.AndStmt:
			return append(succeeded(command.X), succeeded(command.Y)...)
		case syntax.Pipe, syntax.PipeAll:
			return succeeded(command.Y)
		}
	}
	return nil
}
