// Package block keeps a run of lines between two marker comments in a text
// file, and leaves every other byte alone.
package block

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/internal/textfile"
)

// Markers are the lines around a block.
type Markers struct {
	Begin, End string
	Markdown   bool // markers in a code fence are only examples
}

// Markdown returns the markers for a Markdown file.
func Markdown(name string) Markers {
	return Markers{"<!-- " + name + ":begin -->", "<!-- " + name + ":end -->", true}
}

// Hash returns the markers for a file whose comments start with #.
func Hash(name string) Markers {
	return Markers{Begin: "# " + name + ":begin", End: "# " + name + ":end"}
}

type line struct {
	text       string // without surrounding white space
	number     int
	start, end int // without the line break
	next       int
}

func split(src []byte) []line {
	var lines []line
	mark, rest := textfile.CutMark(src)
	pos := len(mark)
	for raw := range bytes.Lines(rest) {
		text := bytes.TrimSuffix(bytes.TrimSuffix(raw, []byte("\n")), []byte("\r"))
		lines = append(lines, line{string(bytes.TrimSpace(text)), len(lines) + 1, pos, pos + len(text), pos + len(raw)})
		pos += len(raw)
	}
	return lines
}

// fenceEnd returns the index of the line that closes a code fence opened at i,
// or i if there is none.
func fenceEnd(lines []line, i int) int {
	for _, mark := range []string{"`", "~"} {
		info := strings.TrimLeft(lines[i].text, mark)
		fence := strings.TrimSuffix(lines[i].text, info)
		if len(fence) < 3 || strings.Contains(info, "`") {
			continue
		}
		return i + 1 + slices.IndexFunc(lines[i+1:], func(l line) bool {
			return strings.HasPrefix(l.text, fence) && strings.Trim(l.text, mark) == ""
		})
	}
	return i
}

// find returns the block's two marker lines, or none.
func (m Markers) find(src []byte) ([]line, error) {
	var found []line
	lines := split(src)
	for i := 0; i < len(lines); i++ {
		switch l := lines[i]; {
		case l.text == m.Begin && len(found) == 0, l.text == m.End && len(found) == 1:
			found = append(found, l)
		case l.text == m.Begin, l.text == m.End:
			return nil, fmt.Errorf("damaged markers: %q at line %d is out of place", l.text, l.number)
		case m.Markdown:
			i = fenceEnd(lines, i)
		}
	}
	if len(found) == 1 {
		return nil, fmt.Errorf("damaged markers: %q at line %d has no %q", m.Begin, found[0].number, m.End)
	}
	return found, nil
}

// Body returns the lines between the markers, with LF line ends.
func (m Markers) Body(src []byte) (body string, ok bool) {
	at, _ := m.find(src)
	if at == nil {
		return "", false
	}
	return strings.ReplaceAll(string(src[at[0].next:at[1].start]), "\r\n", "\n"), true
}

func newline(src []byte) string {
	if 2*bytes.Count(src, []byte("\r\n")) > bytes.Count(src, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}

// Put makes body, whose lines all end in LF, the block's content. A new block
// goes at the end, in such a way that Remove can tell a missing file (nil) from
// an empty one, and whether the last line had a line break.
func (m Markers) Put(src []byte, body string) ([]byte, error) {
	at, err := m.find(src)
	if err != nil {
		return nil, err
	}
	native := strings.NewReplacer("\n", newline(src))
	if at != nil {
		if old, _ := m.Body(src); old == body {
			return src, nil
		}
		return slices.Concat(src[:at[0].next], []byte(native.Replace(body)), src[at[1].start:]), nil
	}
	text := m.Begin + "\n" + body + m.End
	switch {
	case src == nil:
		text += "\n"
	case len(split(src)) == 0 || bytes.HasSuffix(src, []byte("\n")):
		text = "\n" + text + "\n"
	case bytes.HasSuffix(src, []byte("\r")):
		text = "\r\n\r\n" + text // a bare LF would join the CR before it
		return slices.Concat(src, []byte(text)), nil
	default:
		text = "\n\n" + text
	}
	return slices.Concat(src, []byte(native.Replace(text))), nil
}

// PutSecond is Put for a script: a new block goes right after the first line,
// which must end in LF.
func (m Markers) PutSecond(src []byte, body string) ([]byte, error) {
	if at, err := m.find(src); at != nil || err != nil {
		return m.Put(src, body)
	}
	first, rest, _ := bytes.Cut(src, []byte("\n"))
	return slices.Concat(first, []byte("\n\n"+m.Begin+"\n"+body+m.End+"\n"), rest), nil
}

// Remove undoes Put and PutSecond. It returns nil if the block was the whole file.
func (m Markers) Remove(src []byte) ([]byte, error) {
	at, err := m.find(src)
	if at == nil {
		return src, err
	}
	before, after := src[:at[0].start], src[at[1].next:]
	if len(before)+len(after) == 0 {
		return nil, nil
	}
	if lines := split(before); len(lines) > 0 {
		if gap := lines[len(lines)-1]; gap.start == gap.end {
			before, lines = before[:gap.start], lines[:len(lines)-1]
		}
		if at[1].end == len(src) && len(lines) > 0 {
			before = before[:lines[len(lines)-1].end]
		}
	}
	return append(append([]byte{}, before...), after...), nil
}
