// Package compress shortens a command's output for a model.
//
// It only leaves out whole lines, and only those that a tool which the command ran is
// known to print as routine. Every other line stays byte for byte, in order, and it
// adds no verdict of its own.
package compress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/harness/internal/shellline"
)

// Output over either limit is left whole, which bounds memory and time.
const (
	MaxBytes = 4 << 20
	maxLines = 200_000
)

// A shortening must save this much, and this share, to be worth the chance of a recall.
const (
	minSavedBytes = 300
	minSavedShare = 0.2
)

// Shorten returns what is left of a command's output, ending in a note that says
// how to recall the original under id. The command is "" if it is not known. If the
// output is better left whole, or a filter fails, ok is false.
func Shorten(command, output, id string) (short string, ok bool) {
	if len(output) < minSavedBytes || len(output) > MaxBytes || strings.Count(output, "\n")+strings.Count(output, "\r") > maxLines {
		return "", false
	}
	return shorten(command, output, id, filters())
}

func shorten(command, output, id string, filters []filter) (short string, ok bool) {
	defer func() {
		if recover() != nil {
			short, ok = "", false
		}
	}()
	if filters = calledFor(command, filters); len(filters) == 0 {
		return "", false
	}
	l := filtered(command, output, filters)
	short = fmt.Sprintf("%s[memo hid %s lines] memo recall %s", l, l.tally(), id)
	if saved := len(output) - len(short); saved < minSavedBytes || float64(saved) < minSavedShare*float64(len(output)) {
		return "", false
	}
	return short, true
}

// A filter hides the routine lines of one tool. Its patterns match from the start.
type filter struct {
	name     string // of its recorded logs, testdata/NAME.*.log
	commands string // a pattern for the commands that run the tool
	sign     string // a pattern for a line that shows the tool to have run
	hide     func(*log)
}

func filters() []filter {
	return []filter{
		{"go", `go (-C \S+ )?(test|build|vet|install|get|mod (tidy|download))`, `=== RUN |--- (PASS|FAIL): |(ok  |FAIL)\t|go: downloading `, hideGo},
		{"cargo", `cargo (\+\S+ )?(test|t|build|b|check|c|clippy|doc|install)`, `running \d+ tests?$|   Compiling |    Checking `, hideCargo},
		{"vitest", `vitest`, ` Test Files  \d`, hideVitest},
		{"jest", `jest|react-scripts test`, `Tests: +\d`, hideJest},
		{"mocha", `mocha`, `  \d+ passing \(`, hideMocha},
		{"node", `(node|tsx) (.* )?--test`, `ℹ tests \d`, hideNode},
		{"tap", `tape|(node|tsx) (.* )?--test`, `TAP version \d+$|# tests +\d+$`, hideTAP},
		{"pytest", `pytest`, `=+ test session starts|=+ FAILURES|` + pytestSummary, hidePytest},
		{"unittest", `unittest`, `Ran \d+ tests? in \d`, hideUnittest},
		{"cmake", `cmake|ninja`, buildStep, hideBuild},
		{"git", `git (-[Cc] \S+ )*(clone|fetch|pull|push)`, gitProgress, hideGit},
		{"pip", `pip[\d.]* install`, pipStep, hidePip},
		{"apt", `apt(-get)? (-\S+ )*(install|upgrade)`, aptStep, hideApt},
		{"maven", `mvnw?`, mavenStep, hideMaven},
	}
}

// tasks are the commands that run tools of the project's choosing: package scripts,
// targets of make and its kin, and scripts, if they are named for tests or builds. One of
// another name, such as show or check-hosts, may print data in any shape.
const (
	tasks = `(npm|pnpm|yarn|bun) ((-\S+|workspace)( [^- ]\S*)? )*(t|(run (-\S+ )*)?` + target + `)|tox|nox|` +
		`(g?make|just|task|turbo)((` + option + `)*$|(` + option + `| \w\S*)* ` + target + `)|` +
		`((node|tsx|python[\d.]*|bash|sh) )?(\S*[/._-])?(run)?((tests?|spec)([/._-]\S*)?|check(\.\w+)?)`
	option = ` -[Cf] ?\S+| -[^Cf ]\S*| \d+| \S+=\S*`
	target = `((\S*[:_-])?((tests?|spec|unit|e2e|integration|cover|coverage|build|compile|install|deps)([:_-]\S*)?|check|verify)|all|ci)`
)

// calledFor returns the filters of the tools that a command line runs. It returns
// none if the line runs anything else that prints, since that may be data in any shape.
func calledFor(command string, all []filter) []filter {
	programs, known := shellline.Parse(command).Printers()
	if !known {
		return nil
	}
	if strings.TrimSpace(command) == "" {
		return all
	}
	runs := func(pattern string) func(string) bool { return starts(`(` + pattern + `)( |$)`) }
	called := slices.DeleteFunc(slices.Clone(all), func(f filter) bool { return !slices.ContainsFunc(programs, runs(f.commands)) })
	for _, program := range programs {
		switch {
		case slices.ContainsFunc(all, func(f filter) bool { return runs(f.commands)(program) }):
		case runs(tasks)(program):
			called = all
		default:
			return nil
		}
	}
	return called
}

func filtered(command, output string, filters []filter) *log {
	l := split(output)
	l.verbose = slices.Contains(strings.Fields(command), "-v")
	for _, f := range filters {
		if l.find(0, f.sign) < len(l.lines) {
			f.hide(l)
		}
	}
	return l
}
