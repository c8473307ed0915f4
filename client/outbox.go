package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/workspace"
)

// Queued is a change that has not reached its gateway.
type Queued struct {
	ID        string    `json:"id"` // of the operation
	Gateway   string    `json:"gateway"`
	Workspace string    `json:"workspace"`
	Repo      string    `json:"repo"`
	Member    string    `json:"member"`
	Time      time.Time `json:"time"`
	Action    string    `json:"action"` // note, update or delete; empty if the entry cannot be read
	Items     []string  `json:"items"`  // ids
	Texts     []string  `json:"texts"`  // the notes, new text or objection that it brings
	// Refused is set when the change will not be sent again unless someone asks.
	Refused bool   `json:"refused"`
	Reason  string `json:"reason"` // why it was refused, or last put off
}

// Outbox is this machine's undelivered changes, for every gateway and workspace.
// Any call that reads items delivers those for its gateway.
type Outbox struct{ link *join.Link }

// OpenOutbox needs no clone, and calls no gateway.
func OpenOutbox(opts Options) (*Outbox, error) {
	link, err := join.Load(join.Options(opts))
	if err != nil {
		return nil, err
	}
	return &Outbox{link}, nil
}

// List returns the changes, each gateway's in order.
func (o *Outbox) List() ([]Queued, error) {
	entries, err := outbox.All(o.link.Home)
	all := make([]Queued, len(entries))
	for i, e := range entries {
		all[i] = describe(e)
	}
	return all, err
}

func describe(e *outbox.Entry) Queued {
	q := Queued{
		ID: e.Operation, Gateway: e.Gateway, Workspace: e.Workspace, Repo: e.Repo, Member: e.Member.Name, Time: e.Time,
		Items: []string{}, Texts: []string{}, Refused: !e.Waiting(), Reason: e.Refusal + e.Delay,
	}
	for _, it := range e.Items {
		q.Action, q.Items, q.Texts = "note", append(q.Items, it.ID), append(q.Texts, it.Text)
	}
	if e.Item != "" {
		q.Action, q.Items = "delete", []string{e.Item}
	}
	if e.Patch != nil {
		q.Action = "update"
		for _, text := range []*string{e.Patch.Text, e.Patch.Dispute} {
			if valueOf(text) != "" {
				q.Texts = append(q.Texts, *text)
			}
		}
	}
	return q
}

// Send delivers what is waiting, to every gateway that answers.
func (o *Outbox) Send(ctx context.Context) error {
	entries, err := outbox.All(o.link.Home)
	tried := map[string]bool{}
	for _, e := range entries {
		if e.Waiting() && !tried[e.Gateway] {
			tried[e.Gateway] = true
			err = errors.Join(err, o.link.SendOutbox(ctx, e.Gateway))
		}
	}
	return err
}

// Retry makes the refused change with that id, or prefix of one, wait again.
func (o *Outbox) Retry(ctx context.Context, id string) error {
	e, err := o.find(id)
	switch {
	case err != nil:
		return err
	case !e.Readable(), e.Patch != nil && e.Base == nil:
		return fmt.Errorf("that change cannot be sent: %s", e.Refusal)
	}
	return e.Box().Edit(ctx, e, func(e *outbox.Entry) { e.Refusal, e.Faults = "", 0 })
}

// Drop gives up the change with that id, or prefix of one, and returns it.
func (o *Outbox) Drop(ctx context.Context, id string) (Queued, error) {
	e, err := o.find(id)
	if err != nil {
		return Queued{}, err
	}
	return describe(e), e.Box().Remove(ctx, e)
}

func (o *Outbox) find(id string) (*outbox.Entry, error) {
	id = strings.ToLower(id)
	entries, err := outbox.All(o.link.Home)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e *outbox.Entry) bool { return !strings.HasPrefix(e.Operation, id) })
	if !workspace.IsIDPrefix(id) || len(entries) != 1 {
		return nil, problem.Wrap(fmt.Errorf("%q is not the id of one change in the outbox", id), "`memo outbox` lists them")
	}
	return entries[0], nil
}
