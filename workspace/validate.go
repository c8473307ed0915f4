package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/spell"
)

// MaxText is the most characters that an item's text, or an objection, may have.
const MaxText = 3000

const (
	maxTags      = 20
	maxTag       = 64
	maxEvidence  = 20
	maxSpelling  = 1000
	maxEdges     = 50
	maxStamp     = 200
	maxPinDetail = 4000
)

// Clean fills in defaults, drops repeats and control characters, and redacts
// secrets from all of the item's free text. Client and gateway both call it.
func (it *Item) Clean() {
	if it.Type == "" {
		it.Type = Fact
	}
	if it.Visibility == "" {
		it.Visibility = Shared
		if it.Type.StartsPrivate() {
			it.Visibility = Private
		}
	}
	if it.Gate == "" {
		it.Gate = GatePending
	}
	for _, text := range it.freeText() {
		*text = CleanText(*text)
	}
	it.Tags = distinct(slices.DeleteFunc(it.Tags, func(tag string) bool { return tag == "" }))
	it.Edges = distinct(it.Edges)
	if it.Evidence == nil {
		it.Evidence = []string{}
	}
}

func (it *Item) freeText() []*string {
	texts := []*string{&it.Text, &it.Rejection, &it.Author, &it.ConfirmedBy, &it.Agent, &it.Model, &it.Session}
	lists := [][]string{it.Tags, it.Evidence}
	if it.Dispute != nil {
		texts = append(texts, &it.Dispute.By, &it.Dispute.Reason)
	}
	if it.Lineage != nil {
		texts = append(texts, &it.Lineage.Bundle, &it.Lineage.Repo, &it.Lineage.Author, &it.Lineage.Item)
		lists = append(lists, it.Lineage.Evidence)
	}
	pins := [][]Pin{it.Pins}
	for _, old := range it.Earlier {
		lists, pins = append(lists, old.Evidence), append(pins, old.Pins)
	}
	for _, list := range pins {
		for i := range list {
			texts = append(texts, &list[i].Signature)
		}
	}
	for _, list := range lists {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	return texts
}

// CleanText returns text trimmed, as valid UTF-8, with secrets redacted and no
// control characters but line feeds and tabs.
func CleanText(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
	return redact.Text(strings.TrimSpace(text))
}

func distinct[T comparable](list []T) []T {
	kept := make([]T, 0, len(list))
	seen := make(map[T]bool, len(list))
	for _, v := range list {
		if !seen[v] {
			seen[v] = true
			kept = append(kept, v)
		}
	}
	return kept
}

// Validate says what is wrong with a cleaned item, in words for its writer.
func (it *Item) Validate() error {
	length := utf8.RuneCountInString(it.Text)
	switch {
	case !IsID(it.ID):
		return errors.New("a note's id is 32 lower-case hex digits")
	case length == 0:
		return errors.New("the text is empty; say what the next agent should know")
	case length > MaxText:
		return fmt.Errorf("the text has %d characters and the limit is %d; shorten it, or split it into several notes", length, MaxText)
	case !slices.Contains(Types(), it.Type):
		return unknown("type", it.Type, Types())
	case it.Visibility != Shared && it.Visibility != Private:
		return unknown("visibility", it.Visibility, []Visibility{Shared, Private})
	case max(len(it.Agent), len(it.Model), len(it.Session), len(it.Commit), len(it.Author)) > maxStamp:
		return fmt.Errorf("an author, agent, model, session or commit is at most %d bytes", maxStamp)
	}
	return errors.Join(it.validateTags(), it.validateEdges(), it.validate())
}

func (it *Item) validateTags() error {
	if len(it.Tags) > maxTags {
		return fmt.Errorf("there are %d tags and the limit is %d", len(it.Tags), maxTags)
	}
	for _, tag := range it.Tags {
		if utf8.RuneCountInString(tag) > maxTag || strings.Contains(tag, "\n") {
			return fmt.Errorf("a tag is one line of at most %d characters", maxTag)
		}
	}
	return nil
}

func (it *Item) validateEdges() error {
	if len(it.Edges) > maxEdges {
		return fmt.Errorf("there are %d edges and the limit is %d", len(it.Edges), maxEdges)
	}
	for _, edge := range it.Edges {
		switch {
		case !slices.Contains(EdgeKinds(), edge.Kind):
			return unknown("edge", edge.Kind, EdgeKinds())
		case !IsID(edge.To):
			return fmt.Errorf("the %s edge needs a note's whole id", edge.Kind)
		case edge.To == it.ID:
			return fmt.Errorf("the %s edge points at the note itself", edge.Kind)
		}
	}
	return nil
}

func (p *Proof) validate() error {
	gates := []Gate{GatePending, GateAccepted, GateRejected}
	switch {
	case !slices.Contains(gates, p.Gate):
		return unknown("gate", p.Gate, gates)
	case len(p.Evidence) > maxEvidence:
		return fmt.Errorf("there are %d pieces of evidence and the limit is %d; keep those that the note depends on", len(p.Evidence), maxEvidence)
	case len(p.Pins) != len(p.Evidence) && (len(p.Pins) > 0 || p.Gate == GateAccepted):
		return errors.New("accepted evidence needs one pin for each piece")
	case len(p.Earlier) > MaxEarlier:
		return fmt.Errorf("a note keeps at most %d earlier sets of pins", MaxEarlier)
	}
	for _, old := range p.Earlier {
		if err := (&Proof{Gate: GateAccepted, Evidence: old.Evidence, Pins: old.Pins}).validate(); err != nil {
			return err
		}
	}
	for _, spelling := range p.Evidence {
		if utf8.RuneCountInString(spelling) > maxSpelling {
			return fmt.Errorf("a piece of evidence is at most %d characters; quote less, or cite the lines", maxSpelling)
		}
		if _, err := ParseEvidence(spelling); err != nil {
			return err
		}
	}
	for _, pin := range p.Pins {
		if len(pin.Signature) > maxPinDetail || len(pin.Twins) > maxPinDetail {
			return errors.New("a pin is too large")
		}
	}
	return nil
}

// ParseType reads a type's name.
func ParseType(name string) (Type, error) { return parseName("type", name, Types()) }

// ParseState reads a state's name.
func ParseState(name string) (State, error) { return parseName("state", name, States()) }

// ParseEdgeKind reads a relation's name.
func ParseEdgeKind(name string) (EdgeKind, error) { return parseName("edge", name, EdgeKinds()) }

func parseName[T ~string](what, name string, known []T) (T, error) {
	value := T(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"))
	if !slices.Contains(known, value) {
		return "", unknown(what, T(name), known)
	}
	return value, nil
}

func unknown[T ~string](what string, got T, known []T) error {
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	return fmt.Errorf("unknown %s %q; use one of: %s", what, got, strings.Join(names, ", "))
}

// TextKey is equal for texts that differ only in spacing, a capital at the
// start or a full stop at the end. Items with one key are one item.
func TextKey(text string) string {
	text = strings.TrimRight(spell.OneLine(text), ".。")
	first, size := utf8.DecodeRuneInString(text)
	sum := sha256.Sum256([]byte(string(unicode.ToLower(first)) + text[size:]))
	return hex.EncodeToString(sum[:16])
}
