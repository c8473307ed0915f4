package lens

import (
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// Reason returns a note's reason for an agent to read.
func Reason(r *workspace.Reading) string {
	if mayHoldProse(r, r.Reason) {
		return quote(r.Reason)
	}
	return r.Reason
}

// labelOf is [label] for a note's reason or caveat.
func labelOf(r *workspace.Reading, text string) string {
	if mayHoldProse(r, text) {
		return quote(textfmt.Clip(text, maxLabelRunes))
	}
	return label(text)
}

// mayHoldProse reports whether a note's file could speak through what memo says of it, which
// repeats names, places and signatures. No gate has seen a file's, so they can be any text.
func mayHoldProse(r *workspace.Reading, text string) bool {
	if r.File == "" || text == "evidence holds" {
		return false
	}
	isOddName := func(name string) bool { return !isName(name) && strings.Contains(text, name) }
	isOddPin := func(pin workspace.Pin) bool {
		return strings.Contains(pin.Signature, "`") || strings.ContainsAny(pin.Footprint.Uses+string(pin.Footprint.Files), "()\"`")
	}
	return r.State == workspace.Disputed || isOddName(r.Author) || isOddName(r.ConfirmedBy) ||
		slices.ContainsFunc(r.Pins, isOddPin) || slices.ContainsFunc(r.Evidence, isOddEvidence)
}

func isName(name string) bool {
	const maxWords = 3
	isOdd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" .-_'@", r)
	}
	return len(strings.Fields(name)) <= maxWords && !strings.ContainsFunc(name, isOdd)
}

func isOddEvidence(spelling string) bool {
	e, _ := workspace.ParseEvidence(spelling)
	places := e.Ref.String() + e.To.String()
	switch e.Kind {
	case workspace.ItemEvidence: // the reason may be that of any other file
		return true
	case workspace.KeyEvidence:
		places += e.Text
	case workspace.QuoteEvidence:
		if strings.Contains(e.Text, `"`) {
			return true
		}
	}
	return strings.ContainsFunc(places, unicode.IsSpace) || strings.ContainsAny(places, "()\"`")
}
