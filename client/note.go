package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/internal/protocol"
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
	Queued bool `json:"queued,omitempty"`
	// Redacted describes each secret that was taken out. Warnings says so too.
	Redacted []string `json:"redacted,omitempty"`
	// Suggested is evidence to put in place of the note's: some where it has none, or
	// narrower where it cites a whole file or class.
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
	defer v.Close()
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
	defer v.Close()
	return c.write(v, notes)
}

func (c *Client) write(v *view.View, notes []Note) ([]Written, error) {
	if err := v.Notes.UploadCaptures(); err != nil {
		c.link.NoticeOnce("earlier captured notes stay on this machine for now: " + err.Error())
	}
	items, written, replaced := make([]workspace.Item, len(notes)), make([]Written, len(notes)), make([][]string, len(notes))
	for i, note := range notes {
		err := c.prepare(v, note, &items[i], &written[i])
		if err == nil && !c.replica.StaysLocal(&items[i]) {
			replaced[i], err = v.Notes.Detach(&items[i])
		}
		if err != nil {
			return nil, &NoteError{i, err}
		}
	}
	sortIDs(items)
	results, err := v.Notes.Add(items)
	if err != nil {
		return nil, err
	}
	var errs []error
	for i := range results {
		if results[i].Duplicate {
			stored, err := c.mergeDuplicate(v, &results[i].Item, &items[i], &written[i])
			results[i].Item, errs = *stored, append(errs, err)
		}
		errs = append(errs, v.Notes.SetReplaced(results[i].Item.ID, replaced[i], nil))
	}
	errs = append(errs, v.Notes.Finish())
	for i := range results {
		written[i].conclude(v.Read(&results[i].Item), &results[i], notes[i].Edges)
	}
	return written, errors.Join(errs...)
}

// sortIDs deals the new ids out in rising order. That keeps a batch in its own order,
// since notes of one time are ordered by id.
func sortIDs(items []workspace.Item) {
	ids := make([]string, len(items))
	for i := range items {
		ids[i] = items[i].ID
	}
	slices.Sort(ids)
	for i := range items {
		items[i].ID = ids[i]
	}
}

// conclude sets how the note stands, and warns of what that does not show.
func (w *Written) conclude(r workspace.Reading, result *replica.Added, edges []workspace.Edge) {
	w.Reading, w.Duplicate, w.Queued = r, result.Duplicate, result.Queued
	w.Redacted = append(w.Redacted, result.Redacted...)
	if len(w.Redacted) > 0 {
		w.Warnings = append(w.Warnings, redaction(w.Redacted))
	}
	if w.Duplicate && w.State == workspace.Superseded {
		w.Warnings = append(w.Warnings, "the note stays superseded; to bring it back, write it again as superseding the note that replaced it")
	} else if warning := notYetReplacing(&r, edges); warning != "" {
		w.Warnings = append(w.Warnings, warning)
	}
}

func redaction(secrets []string) string {
	return "redacted what looks like a secret: " + strings.Join(secrets, ", ")
}

// notYetReplacing is empty unless edges supersede a note that the item cannot replace as it stands.
func notYetReplacing(r *workspace.Reading, edges []workspace.Edge) string {
	i := slices.IndexFunc(edges, func(edge workspace.Edge) bool { return edge.Kind == workspace.Supersedes })
	if i < 0 || r.State == workspace.Verified || r.State == workspace.Superseded || r.State == workspace.Rejected {
		return ""
	}
	return fmt.Sprintf("%s is not replaced until this note is verified, and it is %s", workspace.ShortID(edges[i].To), r.State)
}

// prepare puts a note through the gate, and gives w the gate's hints and what was redacted.
func (c *Client) prepare(v *view.View, note Note, it *workspace.Item, w *Written) (err error) {
	*it = workspace.Item{
		ID: workspace.NewID(), Type: note.Type, Text: note.Text, Tags: slices.Clone(note.Tags), Visibility: note.Visibility,
		Agent: c.agent.Name, Model: c.agent.Model, Session: cmp.Or(note.Session, c.agent.Session), Time: note.Time,
	}
	if it.Edges, err = resolveEdges(v, note.Edges); err != nil {
		return err
	}
	w.Redacted = (&workspace.Item{Text: note.Text, Tags: note.Tags, Proof: workspace.Proof{Evidence: note.Evidence}}).Secrets()
	it.Clean()
	for _, id := range supersededBy(it.Edges) {
		if old, err := v.Notes.Find(id); err == nil && c.agent.Unattended && !it.IsCapture() {
			if err := checkTerms(v, old, it.Text, &note.Evidence); err != nil {
				return err
			}
		}
	}
	if v.Checkout != nil {
		it.Commit = v.Checkout.Head()
	}
	if it.Type == workspace.Task {
		it.Branch = v.BranchName()
	}
	d, err := v.Draft(it, note.Evidence)
	if err != nil {
		return err
	}
	outcome := v.Checker.Prove(d)
	it.Proof = outcome.Proof
	if note.Confirm && it.Gate != workspace.GateRejected {
		if c.agent.Unattended && !slices.ContainsFunc(d.Evidence, isSaid) {
			return errNeedsSaid
		}
		if refusal := c.mayConfirm(v, it.Text, d.Evidence); refusal != nil {
			outcome.Hints = append(outcome.Hints, refusal.Error())
		} else if it.ConfirmedBy = "the writer"; len(it.Pins) == len(it.Evidence) {
			it.Gate = workspace.GateAccepted
		}
	}
	it.Clean()
	w.Warnings = outcome.Hints
	return it.Validate()
}

func (c *Client) advise(v *view.View, w *Written) {
	advice := v.Checker.Advise(w.Text)
	w.Warnings = append(w.Warnings, advice.Warnings...)
	if !w.HasOnlyReferences() {
		w.Suggested = v.Checker.Narrow(w.Text, w.Evidence)
	} else if len(advice.Suggested) > 0 {
		w.Suggested = slices.Concat(advice.Suggested, w.Evidence)
	}
	const compared, shown = 8, 3
	if w.Duplicate {
		return
	}
	// The gateway may not see a capture's or a file's text, and would charge for a redacted one,
	// which it cannot tell to be the note's.
	var hits []*protocol.Hit
	collect := func(hit *protocol.Hit) bool {
		hits = append(hits, hit)
		return len(hits) < compared
	}
	if q := (protocol.Search{Query: w.Text, Limit: compared}); w.IsCapture() || w.File != "" || len(w.Redacted) > 0 {
		_ = v.Notes.Search(v.Ctx, q, nil, collect) // advice is no reason to fail
	} else {
		_ = v.Notes.EachHit(q, collect)
	}
	for _, hit := range hits {
		other := &hit.Item
		linked := slices.ContainsFunc(w.Edges, func(edge workspace.Edge) bool { return edge.To == other.ID })
		likeness := verify.Compare(w.Text, other.Text)
		if other.ID == w.ID || linked || likeness == workspace.Unrelated || len(w.Similar) == shown {
			continue
		}
		if state := v.Checker.Read(other).State; state != workspace.Superseded && state != workspace.Done {
			w.Similar = append(w.Similar, Similar{other.ID, other.Text, likeness})
		}
	}
}

// Vet returns the pieces of evidence that a note could have without being rejected.
// It writes nothing.
func (c *Client) Vet(ctx context.Context, evidence []string) ([]string, error) {
	v, err := c.views.OpenLocal(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	return slices.DeleteFunc(slices.Clone(evidence), func(spelling string) bool {
		d, err := v.Draft(&workspace.Item{Visibility: workspace.Private}, []string{spelling})
		return err != nil || v.Checker.Prove(d).Gate == workspace.GateRejected
	}), nil
}

// Named returns, for each text, evidence for the files and symbols that it names.
func (c *Client) Named(ctx context.Context, texts []string) (evidence [][]string, err error) {
	v, err := c.views.OpenLocal(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	for _, text := range texts {
		evidence = append(evidence, v.Checker.Advise(text).Suggested)
	}
	return evidence, nil
}
