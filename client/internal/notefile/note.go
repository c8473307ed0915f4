// Package notefile is the format of the notes that travel in a repo, and the folder that
// holds them: one Markdown file a note, with the text as its body and the rest in YAML
// front matter. People edit these files, and a clone's are not trusted.
package notefile

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// Version is the format's. A file with a later one is neither read nor changed.
const Version = 1

// Note is what a file says. Its edges may point at prefixes of ids, and its Time is zero
// if the file has none.
type Note struct {
	workspace.Item
	HasID bool           // otherwise the id follows from the path
	Lines map[string]int // of each key
	// Doubt is a fault that leaves the rest of the file readable, or nil.
	Doubt *Problem

	pins    map[string]workspace.Pin // by evidence
	pending bool                     // the file asks not to be verified
}

// Unpinned returns the evidence about code for which the file has no pin.
func (n *Note) Unpinned() (evidence []workspace.Evidence) {
	for _, spelling := range n.Evidence {
		e, _ := workspace.ParseEvidence(spelling)
		if _, pinned := n.pins[spelling]; !pinned && !n.pending && e.Ref.Path != "" {
			evidence = append(evidence, e)
		}
	}
	return evidence
}

// Complete takes what the gate made of [Note.Unpinned].
func (n *Note) Complete(proof workspace.Proof) {
	for i, pin := range proof.Pins {
		n.pins[proof.Evidence[i]] = pin
	}
	n.settle()
	if proof.Gate == workspace.GateRejected {
		n.Gate, n.Rejection = proof.Gate, proof.Rejection
	}
}

// settle works out the gate, which no file may state.
func (n *Note) settle() {
	n.Gate, n.Pins = workspace.GatePending, nil
	if n.pending || len(n.Unpinned()) > 0 {
		return
	}
	for _, spelling := range n.Evidence {
		e, _ := workspace.ParseEvidence(spelling)
		pin, pinned := n.pins[spelling]
		if !pinned {
			pin.Version = workspace.PinVersion
		}
		if verify.BearsOn(e, n.Text) && (!e.IsHistory() || !pin.Attested.IsZero()) {
			n.Gate = workspace.GateAccepted
		}
		n.Pins = append(n.Pins, pin)
	}
	if n.ConfirmedBy != "" {
		n.Gate = workspace.GateAccepted
	}
}

// IDOf makes an id that every clone agrees on.
func IDOf(parts ...string) string {
	sum := sha256.Sum256([]byte("memo file\x00" + strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// PathOf names a new note's file: its first words, then digits that keep it apart from
// what anyone else writes meanwhile.
func PathOf(it *workspace.Item) string {
	const maxWords, maxBytes = 7, 48
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	words := strings.FieldsFunc(strings.ToLower(strings.NewReplacer("'", "", "’", "").Replace(it.Text)), isBreak)
	words = words[:min(len(words), maxWords)]
	for len(words) > 1 && len(strings.Join(words, "-")) > maxBytes {
		words = words[:len(words)-1]
	}
	name := textfmt.HeadBytes(strings.Join(words, "-"), maxBytes)
	if name == "" {
		name = "note"
	}
	digits := it.ID
	if it.Source != nil { // whoever adopts the same words gives them the same id
		digits = IDOf(it.ID, it.Author)
	}
	return Dir + "/" + name + "-" + workspace.ShortID(digits) + ".md"
}

// CompareClaims orders files that have one id by which is likelier the original.
func CompareClaims(a, b *Note) int {
	rank := func(n *Note) []int {
		misnamed, derived := 0, 0
		if !strings.HasSuffix(n.File, "-"+workspace.ShortID(n.ID)+".md") {
			misnamed = 1
		}
		if !n.HasID {
			derived = 1
		}
		return []int{derived, misnamed, len(n.File)}
	}
	if order := slices.Compare(rank(a), rank(b)); order != 0 {
		return order
	}
	return strings.Compare(a.File, b.File)
}

// Problem is what is wrong with a file, or with the folder.
type Problem struct {
	File  string `json:"file"`
	Line  int    `json:"line,omitempty"`
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

// Error is one short line with no markup, since agents read it too, whatever
// the file's name and content.
func (p *Problem) Error() string {
	const maxRunes = 200
	place := Quote(p.File)
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	cause := textfmt.Visible(textfmt.Clip(textfmt.OneLine(p.Cause), maxRunes))
	return strings.ReplaceAll(fmt.Sprintf("%s: %s; %s", place, cause, p.Fix), "<", `\u003c`)
}

// Quote returns a path as it is, or quoted if it could pass for more than a path.
func Quote(path string) string {
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("./-_", r)
	}
	if strings.ContainsFunc(path, isOdd) {
		return strconv.Quote(path)
	}
	return path
}
