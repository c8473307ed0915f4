package compress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/spell"
)

// A kind says why a line is hidden.
type kind uint8

const (
	shown kind = iota
	okTest
	frame
	repeat
	routine
	scaffold // a runner's own line around a test, whose name may sound alarming
	kinds
)

type line struct {
	text    string
	repeats int // further copies that followed
	sequel  int // the lines after it that are hidden as repeats
	hidden  kind
}

func (l *line) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

// A log is output as a terminal would show it.
type log struct {
	lines []line
}

func split(output string) *log {
	l := new(log)
	for raw := range strings.Lines(strings.ToValidUTF8(output, "\uFFFD")) {
		rewrites := strings.Split(strings.TrimRight(spell.Plain(raw), "\r\n"), "\r")
		for i, text := range rewrites {
			if i == len(rewrites)-1 || Alarming(text) {
				l.add(strings.TrimRight(text, " \t"))
			}
		}
	}
	return l
}

func (l *log) add(text string) {
	if last := len(l.lines) - 1; last >= 0 && l.lines[last].text == text {
		l.lines[last].repeats++
		return
	}
	l.lines = append(l.lines, line{text: text})
}

// Patterns are compiled when first used, since every hook pays for start-up.
var patterns once.Map[string, *regexp.Regexp]

func compiled(pattern string) *regexp.Regexp { return patterns.Get(pattern, regexp.MustCompile) }

// starts returns a test for text that starts with the pattern.
func starts(pattern string) func(string) bool { return compiled("^(?:" + pattern + ")").MatchString }

func (l *log) has(pattern string) bool {
	matches := starts(pattern)
	return slices.ContainsFunc(l.lines, func(line line) bool { return matches(line.text) })
}

// text is "" outside the log.
func (l *log) text(i int) string {
	if i < 0 || i >= len(l.lines) {
		return ""
	}
	return l.lines[i].text
}

// hide refuses a routine line that sounds alarming.
func (l *log) hide(i int, why kind) {
	if line := &l.lines[i]; line.hidden == shown && (why != routine || !Alarming(line.text)) {
		line.hidden = why
	}
}

func (l *log) hideAll(pattern string, why kind) {
	matches := starts(pattern)
	for i := range l.lines {
		if l.lines[i].hidden == shown && matches(l.lines[i].text) {
			l.hide(i, why)
		}
	}
}

// hideMany is hideAll for lines that are worth reading when they are few.
func (l *log) hideMany(pattern string, why kind) {
	const few = 5
	matches, n := starts(pattern), 0
	for i := range l.lines {
		if matches(l.lines[i].text) {
			n++
		}
	}
	if n > few {
		l.hideAll(pattern, why)
	}
}

func (l *log) String() string {
	var out strings.Builder
	blank := true
	for _, line := range l.lines {
		if line.hidden != shown || line.text == "" && blank {
			continue
		}
		out.WriteString(line.text)
		if blank = line.text == ""; line.repeats > 0 && !blank {
			fmt.Fprintf(&out, " [%d times]", line.repeats+1)
		}
		if line.sequel > 0 {
			fmt.Fprintf(&out, " [then the same %d lines as the first time]", line.sequel)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func (l *log) tally() string {
	var counts [kinds]int
	for _, line := range l.lines {
		counts[line.hidden] += 1 + line.repeats
	}
	counts[routine] += counts[scaffold]
	var parts []string
	for why, name := range [kinds]string{okTest: "ok", frame: "stack", repeat: "repeated", routine: "routine"} {
		if name != "" && counts[why] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[why], name))
		}
	}
	if parts == nil {
		return "hid repeats and terminal codes"
	}
	return "hid " + strings.Join(parts, ", ") + " lines"
}
