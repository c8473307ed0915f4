package handover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// maxRequest is how much of a prompt's start is read for a request to go on.
const maxRequest = 300

var resuming = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(continue|resume|proceed|carry on|go on|keep (going|working)|finish|wrap up|take over|back (to|on)|` +
		`pick (up|.{1,40} up)|le(ft|ave) off|where (were|are|was|did) (we|i|you)|(what['’]?s|what is|what was|anything) (still )?(left|next|remaining)|` +
		`what remains|the rest|the remaining)\b|继续|接着`)
}}

// idleWords say nothing of which work is meant.
const idleWords = `continue resume proceed carry keep going finish wrap take over pick remains anything still
	ok okay yes hi hey hello morning good right so please pls thanks let lets let's now up off out back get got stop stopped
	left leave start started begin began work working task job thing things stuff session chat conversation last previous earlier
	before yesterday today night time week friday monday unfinished remaining rest next done claude codex copilot gemini cursor
	opencode agent were doing need want go ahead 继续 接着 请继续吧 继续一下 继续之前的工作 继续上次的任务`

// Request reports whether a prompt asks for earlier work to go on, and returns the
// terms by which it names that work, if any.
func Request(prompt string) (subject []string, ok bool) {
	prompt = textfmt.HeadBytes(prompt, maxRequest)
	if !resuming.Get().MatchString(prompt) {
		return nil, false
	}
	idle := terms.Query(idleWords)
	subject = terms.Query(prompt)
	return slices.DeleteFunc(subject, func(term string) bool { return terms.IsStopWord(term) || slices.Contains(idle, term) }), true
}

// Pick returns the index of the hand-over that a request's subject names, or -1. They are
// given newest first, and with no subject the newest is meant.
func Pick(open []workspace.Reading, subject []string) int {
	if len(subject) == 0 {
		return min(len(open)-1, 0)
	}
	best, most := -1, 0
	for i := range open {
		has := terms.Index(open[i].Text)
		shared := 0
		for _, term := range subject {
			if slices.Contains(has, term) {
				shared++
			}
		}
		if shared > most && 3*shared >= min(len(subject), 6) {
			best, most = i, shared
		}
	}
	return best
}

// IsAbout reports whether a captured note is on a prompt's subject. Its text is long and
// in an agent's words, so what counts most is the request that it starts with, and the
// code that it cites.
func IsAbout(it *workspace.Item, prompt string) bool {
	const symbolWeight, subjectWeight, textWeight, enough = 2, 1, 0.5, 2
	request, _, _ := strings.Cut(strings.TrimPrefix(it.Text, stoppedTitle+"\n"), "\n")
	subject, text := terms.Index(request), terms.Index(it.Text)
	var symbols []string
	for _, spelling := range it.Evidence {
		if e, err := workspace.ParseEvidence(spelling); err == nil && e.Ref.Path != "" {
			file, _, _ := strings.Cut(path.Base(e.Ref.Path), ".")
			subject = append(subject, terms.Index(file+" "+e.Ref.Name)...)
			symbols = append(symbols, terms.Index(strings.ToLower(strings.ReplaceAll(e.Ref.Name, "_", "")))...)
		}
	}
	var sum float64
	for _, word := range terms.Weigh(textfmt.HeadBytes(prompt, maxRequest)) {
		switch {
		case slices.Contains(symbols, word.Term):
			sum += symbolWeight * word.Weight
		case slices.Contains(subject, word.Term):
			sum += subjectWeight * word.Weight
		case slices.Contains(text, word.Term):
			sum += textWeight * word.Weight
		}
	}
	return sum >= enough
}
