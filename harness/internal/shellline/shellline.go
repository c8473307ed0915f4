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
	calls   []call
	outputs []string // the files that it redirects into
	// opaque is set if the line does not parse, or carries a script of its own.
	opaque   bool
	subshell bool
}

type call struct {
	words []string
	piped bool // its input is another command's output
	inner bool // its output becomes a word of another command
}

// Parse reads a line as bash would.
func Parse(text string) Line {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return Line{opaque: true}
	}
	var l Line
	piped := map[syntax.Command]bool{}
	var innerEnd uint
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.BinaryCmd:
			piped[n.Y.Cmd] = piped[n.Y.Cmd] || n.Op == syntax.Pipe || n.Op == syntax.PipeAll
		case *syntax.Redirect:
			l.opaque = l.opaque || n.Hdoc != nil || n.Op == syntax.RdrIn
			if n.Op == syntax.RdrOut || n.Op == syntax.AppOut {
				l.outputs = append(l.outputs, words(n.Word)...)
			}
		case *syntax.Subshell:
			l.subshell = true
		case *syntax.CmdSubst:
			innerEnd = max(innerEnd, n.End().Offset())
		case *syntax.CallExpr:
			if c := (call{words(n.Args...), piped[n], n.Pos().Offset() < innerEnd}); len(c.words) > 0 {
				l.calls, l.opaque = append(l.calls, c), l.opaque || c.runsInlineCode()
			}
		}
		return true
	})
	return l
}

// words gives each argument without its quotes, and without what it expands.
func words(args ...*syntax.Word) []string {
	all := make([]string, len(args))
	for i, word := range args {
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

// Printers returns each command that writes to the line's output, as the program's
// name and its arguments, without a launcher such as npx. Known is false if the line
// does not tell.
func (l Line) Printers() (commands []string, known bool) {
	const silent = "cd export source . set unset true sleep mkdir rm touch"
	for _, c := range l.calls {
		if c.inner || isOneOf(c.words[0], silent) || c.passesOn() {
			continue
		}
		words := launched(c.words)
		commands = append(commands, strings.Join(append([]string{path.Base(words[0])}, words[1:]...), " "))
	}
	return commands, !l.opaque
}

// launched returns a command without the words that only start it.
func launched(words []string) []string {
	if len(words) < 2 {
		return words
	}
	switch first, second := words[0], words[1]; {
	case isOption(first), isOneOf(first, "sudo env time nice timeout npx bunx xvfb-run c8 nyc cross-env"),
		strings.HasPrefix(path.Base(first), "python") && second == "-m",
		isOneOf(first, "pnpm yarn") && isOneOf(second, "vitest jest mocha tape"):
		return launched(words[1:])
	case len(words) > 2 && (second == "run" && isOneOf(first, "uv poetry pipenv pdm coverage") || second == "exec" && isOneOf(first, "npm pnpm yarn")):
		return launched(words[2:])
	}
	return words
}

// passesOn reports whether the call only repeats lines of its input.
func (c call) passesOn() bool {
	namesFile := slices.ContainsFunc(c.words[1:], func(word string) bool { return !isOption(word) })
	return c.piped && (isOneOf(c.words[0], "tee") || isOneOf(c.words[0], "head tail") && !namesFile)
}

// isOption takes in a figure, as of `timeout 60`, and a variable's setting.
func isOption(word string) bool {
	return strings.IndexAny(word, "-+0123456789") == 0 || strings.Contains(word, "=")
}

// Folders returns those that the line changes to, in order. First reports whether it does
// so before all else, and for good.
func (l Line) Folders() (dirs []string, first bool) {
	first = !l.subshell
	for i, c := range l.calls {
		if isOneOf(c.words[0], "cd pushd popd") {
			dir := c.words[len(c.words)-1]
			first = first && i == len(dirs) && len(c.words) > 1 && dir != "-" && !c.inner
			dirs = append(dirs, dir)
		}
	}
	return dirs, first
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

// Written returns the words that may name a file which the line changes or removes.
func (l Line) Written() []string {
	args := slices.Clone(l.outputs)
	inPlace := func(word string) bool {
		return strings.HasPrefix(word, "-i") || strings.HasPrefix(word, "-pi") || strings.HasPrefix(word, "--in-place")
	}
	for _, c := range l.calls {
		switch first := c.words[0]; {
		case isOneOf(first, "rm mv tee"), first == "git" && c.has("rm mv"), isOneOf(first, "sed perl") && slices.ContainsFunc(c.words, inPlace):
			args = append(args, c.words[1:]...)
		case isOneOf(first, "cp"):
			args = append(args, c.words[len(c.words)-1])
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
