package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// Note is an item to write.
type Note struct {
	Text       string
	Type       workspace.Type // a fact if empty
	Evidence   []string
	Tags       []string
	Edges      []workspace.Edge     // their ids may be prefixes
	Visibility workspace.Visibility // by its type if empty
	Confirm    bool                 // the member vouches for the text
	Session    string               // the agent's if empty
	Time       time.Time            // now if zero
}

// Written is what became of a Note. False evidence is not an error: the item's
// state is then rejected, and its reason says why.
type Written struct {
	workspace.Reading
	// Duplicate is set when the text was already an item, which this then is.
	Duplicate bool `json:"duplicate,omitempty"`
	// Queued is set when the note waits in the outbox.
	Queued    bool      `json:"queued,omitempty"`
	Suggested []string  `json:"suggested_evidence,omitempty"`
	Warnings  []string  `json:"warnings,omitempty"`
	Similar   []Similar `json:"similar,omitempty"`
}

// Similar is an item that a new one nearly repeats, or may contradict.
type Similar struct {
	ID       string             `json:"id"`
	Text     string             `json:"text"`
	Likeness workspace.Likeness `json:"likeness"`
}

// NoteError says which of several notes could not be written.
type NoteError struct {
	Index int
	Err   error
}

func (e *NoteError) Error() string { return fmt.Sprintf("note %d: %v", e.Index+1, e.Err) }
func (e *NoteError) Unwrap() error { return e.Err }

// Note checks a note's evidence against the checkout and stores it. The answer
// has advice for the writer.
func (c *Client) Note(ctx context.Context, note Note) (*Written, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	all, err := c.write(v, []Note{note})
	if bad, ok := errors.AsType[*NoteError](err); ok {
		return nil, bad.Err
	} else if err != nil {
		return nil, err
	}
	written := &all[0]
	if written.State != workspace.Rejected {
		c.advise(v, written)
	}
	return written, nil
}

// NoteAll writes many notes, in order and without advice. If one is malformed,
// none is written, and the error is a [*NoteError].
func (c *Client) NoteAll(ctx context.Context, notes []Note) ([]Written, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return c.write(v, notes)
}

func (c *Client) write(v *view, notes []Note) ([]Written, error) {
	items, written := make([]workspace.Item, len(notes)), make([]Written, len(notes))
	for i, note := range notes {
		var err error
		if written[i].Warnings, err = c.prepare(v, note, &items[i]); err != nil {
			return nil, &NoteError{i, err}
		}
	}
	var results []api.WriteResult
	for batch := range slices.Chunk(items, writeBatch) {
		answer, waits, err := c.addItems(v, batch)
		if err != nil {
			return nil, err
		}
		for i := range answer {
			written[len(results)+i].Queued = waits
		}
		results = append(results, answer...)
	}
	for i := range results {
		stored := &results[i].Item
		if written[i].Duplicate = results[i].Duplicate; written[i].Duplicate {
			var warnings []string
			stored, warnings = c.echo(v, stored, &items[i])
			written[i].Warnings = append(written[i].Warnings, warnings...)
		}
		written[i].Reading = v.read(stored)
	}
	return written, c.finishWrite(v)
}

// writeBatch keeps a call of full-length notes within the gateway's body limit.
const writeBatch = 500

// prepare puts a note through the gate, and returns the gate's hints.
func (c *Client) prepare(v *view, note Note, it *workspace.Item) (hints []string, err error) {
	*it = workspace.Item{
		ID: workspace.NewID(), Type: note.Type, Text: note.Text, Tags: slices.Clone(note.Tags), Visibility: note.Visibility,
		Agent: c.agent.Name, Model: c.agent.Model, Session: cmp.Or(note.Session, c.agent.Session), Time: note.Time,
	}
	if it.Edges, err = v.resolveEdges(note.Edges); err != nil {
		return nil, err
	}
	if it.Clean(); v.checkout != nil {
		it.Commit = v.checkout.Head()
	}
	d, err := c.draft(it, note.Evidence)
	if err != nil {
		return nil, err
	}
	outcome := v.checker.Prove(d)
	it.Proof = outcome.Proof
	if note.Confirm && it.Gate != workspace.GateRejected {
		if c.agent.Unattended && !slices.ContainsFunc(d.Evidence, isSaid) {
			return nil, errNeedsSaid
		}
		if refusal := v.role().PermitConfirming(); refusal != nil {
			outcome.Hints = append(outcome.Hints, refusal.Error())
		} else if it.ConfirmedBy = "the writer"; len(it.Pins) == len(it.Evidence) {
			it.Gate = workspace.GateAccepted
		}
	}
	it.Clean()
	return outcome.Hints, it.Validate()
}

func (c *Client) advise(v *view, w *Written) {
	advice := v.checker.Advise(w.Text)
	w.Warnings = append(w.Warnings, advice.Warnings...)
	if len(w.Evidence) == 0 {
		w.Suggested = advice.Suggested
	}
	const compared, shown = 8, 3
	if w.Duplicate {
		return
	}
	found, _ := c.hits(v, api.Search{Query: w.Text, Limit: compared}) // advice is no reason to fail
	for _, hit := range found.Hits {
		other := &hit.Item
		linked := slices.ContainsFunc(w.Edges, func(edge workspace.Edge) bool { return edge.To == other.ID })
		likeness := verify.Compare(w.Text, other.Text)
		if other.ID == w.ID || linked || likeness == workspace.Unrelated || len(w.Similar) == shown {
			continue
		}
		if state := v.checker.Read(other).State; state != workspace.Superseded && state != workspace.Done {
			w.Similar = append(w.Similar, Similar{other.ID, other.Text, likeness})
		}
	}
}
