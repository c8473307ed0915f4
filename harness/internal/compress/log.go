package compress

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/textfmt"
)

// A mark says what becomes of a line. Of two marks, the greater wins.
type mark uint8

const (
	unknown mark = iota // shown
	routine
	okTest
	kept // shown whatever it looks like, as a part of a failure or of what a test printed
)

type line struct {
	raw  string // as printed, with its ending
	text string // without colours or trailing space
	mark mark
}

// A log is a command's output. Each redrawing of a line counts as a line.
type log struct {
	lines   []line
	verbose bool // the command has -v
}

func split(output string) *log {
	l := new(log)
	for output != "" {
		end := strings.IndexAny(output, "\r\n") + 1
		if end == 0 {
			end = len(output)
		} else if strings.HasPrefix(output[end-1:], "\r\n") {
			end++
		}
		text := strings.TrimPrefix(textfmt.Plain(output[:end]), "\uFEFF")
		l.lines = append(l.lines, line{raw: output[:end], text: strings.TrimRight(text, " \r\n")})
		output = output[end:]
	}
	return l
}

// Patterns are compiled when first used, since every hook pays for start-up.
var patterns once.Map[string, *regexp.Regexp]

func compiled(pattern string) *regexp.Regexp {
	return patterns.Get("^(?:"+pattern+")", regexp.MustCompile)
}

// starts returns a test for text that starts with the pattern.
func starts(pattern string) func(string) bool { return compiled(pattern).MatchString }

// text is "" outside the log.
func (l *log) text(i int) string {
	if i < 0 || i >= len(l.lines) {
		return ""
	}
	return l.lines[i].text
}

func (l *log) indent(i int) int { return len(l.text(i)) - len(strings.TrimLeft(l.text(i), " ")) }

func (l *log) hidden(i int) bool {
	return i >= 0 && i < len(l.lines) && (l.lines[i].mark == routine || l.lines[i].mark == okTest)
}

// find returns the first line from there on that matches, or else the log's length.
func (l *log) find(from int, pattern string) int {
	for matches := starts(pattern); from < len(l.lines); from++ {
		if matches(l.text(from)) {
			return from
		}
	}
	return len(l.lines)
}

// matching returns the lines that match and are not kept.
func (l *log) matching(pattern string) (found []int) {
	matches := starts(pattern)
	for i, line := range l.lines {
		if line.mark != kept && matches(line.text) {
			found = append(found, i)
		}
	}
	return found
}

// sum adds up the number that the pattern captures, over all the lines that match.
func (l *log) sum(pattern string) (total int) {
	summary := compiled(pattern)
	for _, line := range l.lines {
		if found := summary.FindStringSubmatch(line.text); found != nil {
			n, _ := strconv.Atoi(found[1])
			total += n
		}
	}
	return total
}

// retried is a runner's remark that a test passed only at a later try, which is news.
const retried = `(?i).* [(\[#] ?(retry|retried|\d+ retries|rerun|flaky|(passed on )?attempt)\b`

func (l *log) set(m mark, lines ...int) {
	for _, i := range lines {
		if m != okTest || !starts(retried)(l.text(i)) {
			l.lines[i].mark = max(l.lines[i].mark, m)
		}
	}
}

// keep marks the lines from one up to another.
func (l *log) keep(from, to int) {
	for i := from; i < to; i++ {
		l.set(kept, i)
	}
}

// keepFrom keeps the rest of the log after a heading. A failure may print any line,
// so nothing can safely mark its end.
func (l *log) keepFrom(heading string) { l.keep(l.find(0, heading), len(l.lines)) }

// keepBetween keeps each stretch from a line that opens it to one that closes it.
func (l *log) keepBetween(opens func(string) bool, closing string) {
	for i := 0; i < len(l.lines); i++ {
		if opens(l.text(i)) {
			end := l.find(i+1, closing)
			l.keep(i, end)
			i = end
		}
	}
}

// keepBelow keeps each heading with the lines that are indented below it.
func (l *log) keepBelow(heading string) {
	for i := l.find(0, heading); i < len(l.lines); {
		end := i + 1
		for end < len(l.lines) && (l.text(end) == "" || l.indent(end) > l.indent(i)) {
			end++
		}
		l.keep(i, end)
		i = l.find(end, heading)
	}
}

// hidePasses hides the lines of passed tests, unless there are more of them than the
// runner counted. Then a test has printed one, and nothing tells which.
func (l *log) hidePasses(lines []int, counted int) {
	if len(lines) <= counted {
		l.set(okTest, lines...)
	}
}

// String returns the lines that are shown. A blank line goes with the line above it.
func (l *log) String() string {
	var out strings.Builder
	gone := false
	for i, line := range l.lines {
		if gone = l.hidden(i) || gone && line.text == "" && line.mark != kept; !gone {
			out.WriteString(line.raw)
		}
	}
	if out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
		out.WriteByte('\n')
	}
	return out.String()
}

func (l *log) tally() string {
	var counts [kept + 1]int
	for _, line := range l.lines {
		counts[line.mark]++
	}
	var parts []string
	if counts[okTest] > 0 {
		parts = append(parts, fmt.Sprint(counts[okTest], " ok"))
	}
	if counts[routine] > 0 {
		parts = append(parts, fmt.Sprint(counts[routine], " routine"))
	}
	return strings.Join(parts, ", ")
}
