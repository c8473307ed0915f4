// Package compress shortens a command's output for a model.
//
// It only ever leaves out lines that a filter recognises as routine. Failures,
// warnings and whatever it does not recognise stay as they were, and it adds no
// verdict of its own.
package compress

import (
	"fmt"
	"strings"

	"github.com/memo/memo/harness/internal/shellline"
)

// A shortening must save this much, and this share, to be worth the chance of a recall.
const (
	minSavedBytes = 300
	minSavedShare = 0.2
)

// Shorten returns what is left of a command's output, ending in a note that says
// how to recall the original under id. If that is not worth it, or the output is
// something that was asked for, or a filter fails, ok is false.
func Shorten(command, output, id string) (short string, ok bool) {
	if len(output) < minSavedBytes {
		return "", false
	}
	return shorten(shellline.Parse(command), output, id, filters())
}

func shorten(command shellline.Line, output, id string, filters []filter) (short string, ok bool) {
	if command.ShowsFiles() {
		return "", false
	}
	defer func() {
		if recover() != nil {
			short, ok = "", false
		}
	}()
	var what string
	if short, ok = shortenJSON(output); ok {
		what = "shortened long arrays and strings"
	} else {
		log := split(output)
		log.apply(command, filters)
		short, what = log.String(), log.tally()
	}
	short += fmt.Sprintf("[memo %s] memo recall %s", what, id)
	if saved := len(output) - len(short); saved < minSavedBytes || float64(saved) < minSavedShare*float64(len(output)) {
		return "", false
	}
	return short, true
}

// A filter hides the routine lines of one family of tools.
type filter struct {
	commands string // words of a command line that call for it
	signs    string // a pattern for a line that only these tools print; none means always
	hide     func(*log)
}

func (l *log) apply(command shellline.Line, filters []filter) {
	for _, f := range filters {
		if f.signs == "" || command.Mentions(f.commands) || l.has(f.signs) {
			f.hide(l)
		}
	}
}

// filters are in the order applied.
func filters() []filter {
	return []filter{
		{"", `(=== RUN |--- PASS: |ok  \t|go: downloading )`, hideGoTest},
		{"vitest jest mocha", ` *(Tests:? +\d+ (passed|failed)|\d+ passing \(|ℹ tests \d)`, hideTicks},
		{"tap tape bats", `(TAP version \d|1\.\.\d+$)`, hideTAP},
		{"pytest", `=+ (test session starts|.*\d+ (passed|failed).* in \d)`, hidePytest},
		{"unittest", `Ran \d+ tests? in \d`, hideUnittest},
		{"cargo", ` *(running \d+ tests?$|test result: |Compiling \S+ v\d)`, hideCargo},
		{"make cmake ninja", `(make\[\d+\]: Entering|\[ *\d+(%|/\d+)\] (Building|Compiling|Linking) )`, hideBuildSteps},
		{"", `\S+:\d+:\d+(: | - )`, hideExcerpts},
		{"npm npx pnpm yarn pip pip3 uv apt apt-get mvn docker", packageSigns, hidePackages},
		{"git", `(remote: (Enumerating|Counting) objects|Fast-forward$|Merge made by )`, hideGit},
		{"", "", hideLibraryFrames},
		{"", "", hideProgress},
		{"", "", hideRepeatedBlocks},
	}
}

// Alarming reports whether a line speaks of an error or a warning.
func Alarming(line string) bool {
	line = strings.ToLower(line)
	for _, word := range []string{
		"err", "warn", "fail", "panic", "fatal", "exception", "deprecat", "denied", "not found", "not ok", "cannot", "can't",
		"unable", " expected ", "invalid", "conflict", "abort", "timed out", "vulnerab", "✖", "✗", "×", "⚠",
	} {
		if strings.Contains(line, word) {
			return true
		}
	}
	return false
}
