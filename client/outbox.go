package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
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
type Outbox struct{ s *session }

// OpenOutbox needs no clone, and calls no gateway.
func OpenOutbox(opts Options) (*Outbox, error) {
	s, err := newSession(opts)
	if err != nil {
		return nil, err
	}
	s.insists = true
	return &Outbox{s}, nil
}

// List returns the changes, each gateway's in order.
func (o *Outbox) List() ([]Queued, error) {
	all := []Queued{}
	err := o.each(func(_ outbox.Box, e *outbox.Entry) { all = append(all, describe(e)) })
	return all, err
}

func (o *Outbox) each(visit func(outbox.Box, *outbox.Entry)) error {
	for _, box := range outbox.All(o.s.home) {
		entries, err := box.Entries()
		if err != nil {
			return err
		}
		for _, e := range entries {
			visit(box, e)
		}
	}
	return nil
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
	var gateways []string
	err := o.each(func(_ outbox.Box, e *outbox.Entry) {
		if e.Waiting() && !slices.Contains(gateways, e.Gateway) {
			gateways = append(gateways, e.Gateway)
		}
	})
	for _, gateway := range gateways {
		err = errors.Join(err, o.sendTo(ctx, gateway))
	}
	return err
}

func (o *Outbox) sendTo(ctx context.Context, gateway string) error {
	if err := o.s.checkCleartext(gateway); err != nil {
		return err
	}
	s := &session{opts: o.s.opts, home: o.s.home, config: o.s.config, noticed: o.s.noticed, place: home.Place{Gateway: gateway}}
	s.captures = &local.Captures{Path: o.s.captures.Path, Warn: s.noticeOnce}
	defer func() { _ = s.captures.Close() }()
	s.conn = o.s.remote(gateway)
	defer s.conn.Close()
	if named, _ := s.envGateway(); named == gateway || s.opts.Getenv("MEMO_API_KEY") == "" {
		s.conn.Key = s.findKey()
	}
	if s.conn.Key != "" {
		var me api.Me
		if err := s.conn.Get(ctx, "/v1/me", &me); remote.Away(err) {
			return err
		}
		s.reader = reader{Version: readerVersion, Member: me.Member}
	}
	_, err := s.deliver(ctx)
	return err
}

// Retry makes the refused change with that id, or prefix of one, wait again.
func (o *Outbox) Retry(ctx context.Context, id string) error {
	box, e, err := o.find(id)
	switch {
	case err != nil:
		return err
	case !e.Readable(), e.Patch != nil && e.Base == nil:
		return fmt.Errorf("that change cannot be sent: %s", e.Refusal)
	}
	return box.Edit(ctx, e, func(e *outbox.Entry) { e.Refusal, e.Faults = "", 0 })
}

// Drop gives up the change with that id, or prefix of one, and returns it.
func (o *Outbox) Drop(ctx context.Context, id string) (Queued, error) {
	box, e, err := o.find(id)
	if err != nil {
		return Queued{}, err
	}
	return describe(e), box.Remove(ctx, e)
}

func (o *Outbox) find(id string) (box outbox.Box, found *outbox.Entry, err error) {
	id, n := strings.ToLower(id), 0
	err = o.each(func(b outbox.Box, e *outbox.Entry) {
		if workspace.IsIDPrefix(id) && strings.HasPrefix(e.Operation, id) {
			box, found, n = b, e, n+1
		}
	})
	if err == nil && n != 1 {
		err = fmt.Errorf("%q is not the id of one change in the outbox; `memo outbox` lists them", id)
	}
	return box, found, err
}
