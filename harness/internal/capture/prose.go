package capture

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// maxProse is how much of one message is read.
const maxProse = 32 << 10

// A sentence is one of a message in Markdown.
type sentence struct {
	text      string
	paragraph int  // a new one starts after each blank line, and at each end of a list
	line      int  // which a list item's sentences share
	item      bool // it is in a list or a table
	heading   bool
	quoted    bool // it stands for a line of a code block or a block quote, and has no text
}

// introduces reports whether a sentence announces what comes after it.
func (s sentence) introduces() bool {
	return s.heading || strings.HasSuffix(s.text, ":") || strings.HasSuffix(s.text, "：")
}

// A cue is a pattern that ignores case, and is compiled on first use.
type cue string

var compiled once.Map[cue, *regexp.Regexp]

func (c cue) pattern() *regexp.Regexp {
	return compiled.Get(c, func(c cue) *regexp.Regexp { return regexp.MustCompile("(?i)" + string(c)) })
}

func (c cue) in(text string) bool { return c.pattern().MatchString(text) }

func (c cue) inAny(list []sentence) bool {
	return slices.ContainsFunc(list, func(s sentence) bool { return c.in(s.text) })
}

const (
	fence       cue = "^(```|~~~|\"\"\"$)"
	listMark    cue = `^([-*+•]|\d+[.)]) +`
	headingMark cue = `^#{1,6} +|^\*\*[^*.]+\*\*$`
	tableRule   cue = `^[-|: =_*]+$`
	oneSentence cue = "(`[^`]*`|\"[^\"]*\"|“[^”]*”|\\s'[^']*'\\B|\\b(e\\.g|i\\.e|vs|etc)\\. |.)+?([.!?]+[\"”)]?(\\s+|$)|[。！？]|$)"
)

// sentences splits a message, which it redacts first.
func sentences(message string) (all []sentence) {
	var at sentence
	fenced := false
	for raw := range strings.Lines(textfmt.HeadBytes(strings.ReplaceAll(workspace.CleanText(message), "’", "'"), maxProse)) {
		line := strings.TrimSpace(raw)
		indented := strings.HasPrefix(raw, "    ") || strings.HasPrefix(raw, "\t")
		isItem := listMark.in(line) || strings.HasPrefix(line, "|") || at.item && raw != strings.TrimLeft(raw, " \t")
		if fence.in(line) && strings.Count(line, "```") < 2 {
			fenced = !fenced
		}
		if line == "" || isItem != at.item {
			at.paragraph++
		}
		at.line++
		switch {
		case line == "" || !fenced && tableRule.in(line):
		case fenced || fence.in(line) || line[0] == '>' || indented && !isItem:
			all = append(all, sentence{paragraph: at.paragraph, quoted: true})
		default:
			at.item, at.heading = isItem, headingMark.in(line)
			line = strings.ReplaceAll(listMark.pattern().ReplaceAllString(strings.TrimLeft(line, "# "), ""), "**", "")
			for _, text := range oneSentence.pattern().FindAllString(line, -1) {
				at.text = strings.TrimSpace(text)
				all = append(all, at)
			}
		}
	}
	return all
}

// join puts sentences on one line, with a semicolon where only a line's end parted two.
func join(list []sentence) string {
	var text strings.Builder
	for i, s := range list {
		text.WriteString(s.text)
		switch {
		case s.text == "" || i == len(list)-1:
		case strings.ContainsAny(s.text[len(s.text)-1:], ".!?:;,"):
			text.WriteString(" ")
		case s.heading:
			text.WriteString(": ")
		case s.item || s.paragraph != list[i+1].paragraph:
			text.WriteString("; ")
		default:
			text.WriteString(" ")
		}
	}
	return strings.TrimSpace(text.String())
}

// topic returns the search terms of a text.
func topic(text string) []string { return slices.DeleteFunc(terms.Query(text), terms.IsStopWord) }

// share returns how many of the terms in part, from 0 to 1, whole has too.
func share(part, whole []string) float64 {
	return float64(len(part)-len(without(part, whole))) / float64(max(len(part), 1))
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(term string) bool { return slices.Contains(unwanted, term) })
}

func each[T, U any](list []T, convert func(T) U) (converted []U) {
	for _, element := range list {
		converted = append(converted, convert(element))
	}
	return converted
}

// clip redacts before it cuts, since half a secret is not recognised.
func clip(text string, runes int) string {
	return textfmt.Clip(textfmt.OneLine(workspace.CleanText(text)), runes)
}

// listNames lists up to limit names, and counts the rest.
func listNames(names []string, limit int) string {
	text := strings.Join(each(names[:min(len(names), limit)], func(name string) string { return clip(name, 160) }), ", ")
	if len(names) > limit {
		text += fmt.Sprintf(" and %d more", len(names)-limit)
	}
	return text
}
