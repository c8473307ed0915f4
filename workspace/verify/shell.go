package verify

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// commandsIn lists the simple commands of a shell line.
func commandsIn(line string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	var commands []string
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if isCall && len(call.Args) > 0 {
			commands = append(commands, spellCall(line, call))
		}
		return !isCall
	})
	return commands
}

// succeededIn lists the commands that must have exited 0 if the line did.
func succeededIn(line string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	for _, command := range commandsIn(line) {
		if name, _, _ := strings.Cut(command, " "); name == "exit" || name == "exec" || name == "trap" {
			return nil // the status may not be the last command's
		}
	}
	var commands []string
	for _, call := range succeededLast(file.Stmts) {
		commands = append(commands, spellCall(line, call))
	}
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

// spellCall leaves out assignments and redirections, which do not change what
// was run.
func spellCall(line string, call *syntax.CallExpr) string {
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		args[i] = line[min(int(word.Pos().Offset()), len(line)):min(int(word.End().Offset()), len(line))]
	}
	return strings.Join(args, " ")
}
