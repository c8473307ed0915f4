package main

import (
	"fmt"
	"slices"
	"strings"
)

// A lesson is what one harness learns: a rule from its user, and a fix from its work.
type lesson struct {
	driver
	symbol, rule string
}

func (l lesson) file() string    { return "src/" + l.symbol + ".ts" }
func (l lesson) command() string { return "sh check-" + l.symbol }
func (l lesson) broken() string  { return "export function " + l.symbol + "() { }" }
func (l lesson) reason() string  { return l.symbol + " must return explicitly." }

// lessonsGoRound has each harness meet the error that the one before it mended, and
// then mend its own. The first comes again at the end.
func lessonsGoRound(r *rig) {
	ring := []lesson{
		{claudeDriver(), "parseDate", "always write dates in UTC."},
		{codexDriver(), "roundPrice", "never push to the release branch."},
		{copilotDriver(), "mergeCarts", "always keep log messages in lower case."},
		{geminiDriver(), "trimName", "always use pnpm to install packages."},
		{opencodeDriver(), "sortRows", "never add a default export."},
	}
	for _, l := range ring {
		r.Write(l.file(), l.broken()+"\n")
		r.Write("check-"+l.symbol, fmt.Sprintf("grep -q return %s || { echo 'Error: %s gave nothing back'; exit 1; }\n", l.file(), l.symbol))
		r.wire(l.driver)
	}
	r.Git("add", "-A")
	r.Git("commit", "-qm", "Add the checks")

	var last *lesson
	for _, l := range append(slices.Clone(ring), ring[0]) {
		prompt, steps := "go", []step(nil)
		if last != nil {
			r.Git("checkout", last.file())
			steps = append(steps, l.shell(last.command()))
		}
		if last == nil || l.symbol != ring[0].symbol {
			mend := l.edit(r.path(l.file()), l.broken(), "export function "+l.symbol+"() { return 0; }").saying(l.reason())
			prompt, steps = "Make the checks pass. From now on, "+l.rule, append(steps, l.shell(l.command()), l.read(r.path(l.file())), mend, l.shell(l.command()))
		}
		requests := r.session(l.driver, prompt, steps...)
		if last != nil {
			_, subject, _ := strings.Cut(last.rule, " ")
			r.expect(sent(requests, 0, subject), l.title+" starts with the rule from "+last.title)
			r.expect(sent(requests, 1, last.reason()), l.title+" has the fix from "+last.title+" when the error is back")
		}
		last = &l
	}
	r.expectQuietLog()
}
