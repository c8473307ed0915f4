// Package shellline tells what kind of work a shell line does, without running it.
package shellline

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Line is a parsed shell line.
type Line struct {
	calls []call
	// opaque is set if the line does not parse, or carries a script of its own.
	opaque bool
}

type call struct {
	words []string
	piped bool // its input is another command's output
}

// Parse reads a line as bash would.
func Parse(text string) Line {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return Line{opaque: true}
	}
	var l Line
	piped := map[syntax.Command]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.BinaryCmd:
			piped[n.Y.Cmd] = piped[n.Y.Cmd] || n.Op == syntax.Pipe || n.Op == syntax.PipeAll
		case *syntax.Redirect:
			l.opaque = l.opaque || n.Hdoc != nil || n.Op == syntax.RdrIn
		case *syntax.CallExpr:
			if c := (call{words(n), piped[n]}); len(c.words) > 0 {
				l.calls, l.opaque = append(l.calls, c), l.opaque || c.runsInlineCode()
			}
		}
		return true
	})
	return l
}

// words gives each argument without its quotes, and without what it expands.
func words(n *syntax.CallExpr) []string {
	all := make([]string, len(n.Args))
	for i, word := range n.Args {
		syntax.Walk(word, func(node syntax.Node) bool {
			switch part := node.(type) {
			case *syntax.Lit:
				all[i] += part.Value
			case *syntax.SglQuoted:
				all[i] += part.Value
			case *syntax.ParamExp, *syntax.CmdSubst:
				return false
			}
			return true
		})
	}
	return all
}

func isOneOf(word, names string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+names+" ", " "+path.Base(word)+" ")
}

// has looks past the first word, for sudo, xargs, npx, docker exec and the like.
func (c call) has(names string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return isOneOf(word, names) })
}

func (c call) runsInlineCode() bool {
	const interpreters = "sh bash zsh python python3 node bun deno ruby perl php pwsh"
	return c.has("ssh") || c.has(interpreters) && c.has("-c -lc -e -p -r -pe -ne --eval eval json.tool")
}

const (
	printers = "cat head tail sed awk nl less more bat tac"
	viewers  = printers + " grep egrep rg ag jq yq diff xxd od hexdump strings cut sort uniq column zcat base64 find ls tree wc"
)

// ShowsFiles reports whether the output may be a file, or lines that were picked on
// purpose. It errs towards yes.
func (l Line) ShowsFiles() bool {
	return l.opaque || slices.ContainsFunc(l.calls, func(c call) bool {
		if c.piped && isOneOf(c.words[0], "head tail") {
			return false
		}
		isMemo := isOneOf(c.words[0], "memo")
		return isMemo || c.has(viewers) || c.has("git gh") && c.has("show blame log cat-file ls-files view -p --patch -v")
	})
}

// Printed returns the arguments of commands such as cat, some of which name files.
func (l Line) Printed() (args []string) {
	for _, c := range l.calls {
		if isOneOf(c.words[0], printers) {
			args = append(args, c.words[1:]...)
		}
	}
	return args
}

// Restored returns the arguments of the git commands that throw edits away.
func (l Line) Restored() (args []string) {
	for _, c := range l.calls {
		switch {
		case len(c.words) < 3 || c.words[0] != "git":
		case isOneOf(c.words[1], "checkout restore") && !c.has("--staged -b -B"):
			args = append(args, c.words[2:]...)
		case c.words[1] == "reset" && c.has("--hard"):
			args = append(args, ".")
		}
	}
	return args
}

// Mentions reports whether any word is one of the names, which spaces separate.
func (l Line) Mentions(names string) bool {
	return slices.ContainsFunc(l.calls, func(c call) bool { return c.has(names) })
}

// Work returns the line's one command that builds, tests or runs something, as
// opposed to looking around. It is "" if there is none, or more than one.
func (l Line) Work() string {
	const chores = viewers + " cd pwd echo printf true false sleep which type command test [ export set source . env tee " +
		"mkdir rm mv cp touch chmod ln stat file du df ps kill date seq git gh curl wget memo exit"
	var found []string
	for _, c := range l.calls {
		if !isOneOf(c.words[0], chores) {
			found = append(found, strings.Join(c.words, " "))
		}
	}
	if l.opaque || len(found) != 1 {
		return ""
	}
	return found[0]
}

// HidesStatus reports whether the line may exit 0 although its work failed.
func HidesStatus(text string) bool {
	text = strings.NewReplacer("&&", "", ">&", "", "&>", "").Replace(strings.TrimSpace(text))
	return strings.ContainsAny(text, "|;&\n!") || strings.Contains(text, "$(")
}

// MaxWork is the length of the longest command that is worth remembering.
const MaxWork = 200
