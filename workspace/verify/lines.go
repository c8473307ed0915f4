package verify

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/memo/memo/workspace"
)

func probeLines(content []byte, cl claim) finding {
	lines := splitLines(content)
	first, found := findLines(lines, cl.Evidence, cl.pin)
	if !found {
		// The first release pinned lines without decoding them.
		first, found = findLines(cutLines(normalize(content)), cl.Evidence, cl.pin)
	}
	var f finding
	if !found {
		f = failure(differs, "%s changed", cl)
		// A repin should land on the changed lines, not on their old numbers.
		if first, found = findFirstLine(lines, cl.pin); !found {
			return f
		}
	}
	if f.line = first; first != cl.First {
		moved := cl.Evidence
		moved.First, moved.Last = first, min(first+cl.Last-cl.First, len(lines))
		f.movedTo = &moved
	}
	return f
}

// findLines returns where the pinned lines start now, counting from 1. Of
// several copies it takes the one nearest to where they were.
func findLines(lines [][]byte, e workspace.Evidence, pin workspace.Pin) (first int, found bool) {
	count := e.Last - e.First + 1
	for i := 0; count <= len(lines)-i; i++ {
		if found && i+1-e.First >= e.First-first {
			break
		}
		if hash(lines[i]) == pin.FirstLineHash && hashLines(lines[i:i+count]) == pin.LinesHash {
			first, found = i+1, true
		}
	}
	return first, found
}

// findFirstLine finds the line that a pinned range began with, if only one is like it.
func findFirstLine(lines [][]byte, pin workspace.Pin) (first int, found bool) {
	for i, line := range lines {
		if hash(line) == pin.FirstLineHash {
			if found {
				return 0, false
			}
			first, found = i+1, true
		}
	}
	return first, found
}

// followLines finds changed lines by the file as it last held, so that a repin lands
// on them and not on whatever has their numbers now.
func (c *Checker) followLines(cl claim, changed finding, p past) finding {
	before, beforeErr := c.checkout.At(p.HeldAt).Read(cl.Ref.Path)
	after, afterErr := c.checkout.Read(cl.Ref.Path)
	old, now := splitLines(before), splitLines(after)
	start, found := findLines(old, cl.Evidence, cl.pin)
	if beforeErr != nil || afterErr != nil || !found {
		return changed
	}
	moved, end := cl.Evidence, start+cl.Last-cl.First
	if moved.First, moved.Last, found = findReformatted(now, old[start-1:end]); !found && changed.line == 0 {
		moved.First, moved.Last, found = findBetween(now, old[:start-1], old[end:])
	}
	if !found {
		return changed
	}
	if changed.line, changed.movedTo = moved.First, nil; moved != cl.Evidence {
		changed.movedTo = &moved
	}
	return changed
}

// findReformatted finds the one place where lines stand, but for what a formatter
// changes.
func findReformatted(lines, wanted [][]byte) (first, last int, found bool) {
	var text []byte
	ends := make([]int, len(lines))
	for i, line := range lines {
		text = append(text, unformatted(line)...)
		ends[i] = len(text)
	}
	needle := unformatted(bytes.Join(wanted, nil))
	at := bytes.Index(text, needle)
	if len(needle) == 0 || at < 0 || at != bytes.LastIndex(text, needle) {
		return 0, 0, false
	}
	return sort.SearchInts(ends, at+1) + 1, sort.SearchInts(ends, at+len(needle)) + 1, true
}

func unformatted(text []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`,;'"()`, r) {
			return -1
		}
		return r
	}, text)
}

// findBetween finds the lines that now stand between the nearest that were above a
// range and the nearest that were below it.
func findBetween(lines, above, below [][]byte) (first, last int, found bool) {
	const context = 3
	first, last = 1, len(lines)
	if len(above) > 0 {
		at, found := findOnce(lines, above[max(len(above)-context, 0):])
		if !found {
			return 0, 0, false
		}
		first = at + min(len(above), context)
	}
	if len(below) > 0 {
		at, found := findOnce(lines, below[:min(len(below), context)])
		if !found {
			return 0, 0, false
		}
		last = at - 1
	}
	return first, last, first <= last
}

// findOnce returns where a run of lines starts, from 1, if it is there just once.
func findOnce(lines, run [][]byte) (first int, found bool) {
	for i := 0; i+len(run) <= len(lines); i++ {
		if slices.EqualFunc(lines[i:i+len(run)], run, bytes.Equal) {
			if found {
				return 0, false
			}
			first, found = i+1, true
		}
	}
	return first, found
}

// LostLines lists the item's line evidence that has changed and cannot be found. To
// repin it would be to pin other code.
func (c *Checker) LostLines(it *workspace.Item) (lost []string) {
	claims, _ := claimsOf(it)
	for _, cl := range claims {
		if cl.Kind == workspace.LinesEvidence && c.checkout != nil {
			if f, _ := c.examine(cl); f.verdict == differs && f.line == 0 {
				lost = append(lost, cl.String())
			}
		}
	}
	return lost
}
