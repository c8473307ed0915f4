package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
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
	case max(len(it.Agent), len(it.Model), len(it.Session), len(it.Commit), len(it.Branch), len(it.Author)) > maxStamp:
		return fmt.Errorf("an author, agent, model, session, commit or branch is at most %d bytes", maxStamp)
	}
	return errors.Join(it.validateTags(), it.validateEdges(), it.Source.validate(), it.validate())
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
		if !pin.Footprint.isValid() {
			return errors.New("a pin's footprint is too large, or has control characters")
		}
	}
	return nil
}
