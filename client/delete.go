package client

import (
	"context"
	"errors"
	"net/http"

	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/workspace"
)

// Delete removes an item from the gateway and from every copy, and returns it as
// it last read.
func (c *Client) Delete(ctx context.Context, id string) (*workspace.Reading, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	it, route, err := c.findAnywhere(v, id)
	if err != nil {
		return nil, err
	}
	if c.agent.Unattended && it.AuthorID != v.member {
		return nil, notYours(it)
	}
	last := v.checker.Read(it)
	if route == c.path("/items/"+it.ID) {
		err = c.deleteItem(v, it)
	} else {
		conn := c.conn
		conn.Repo = "" // this repo is not bound to the workspace that keeps it
		err = conn.Do(ctx, http.MethodDelete, route, nil, nil)
	}
	if err != nil {
		return nil, err
	}
	return &last, c.finishWrite(v)
}

func (s *session) deleteItem(v *view, it *workspace.Item) error {
	if v.isCaptured(it.ID) {
		return errors.Join(s.captures.Delete(v.ctx, it.ID), s.box().Purge(v.ctx, it.ID))
	}
	if _, _, err := s.submit(v, &outbox.Entry{Item: it.ID}); err != nil {
		return err
	}
	if err := errors.Join(s.box().Purge(v.ctx, it.ID), s.captures.Delete(v.ctx, it.ID)); err != nil {
		return err
	}
	if len(v.queued) == 0 {
		_ = s.pull(v.ctx) // what was made from the item has gone with it
	}
	if err := s.showOutbox(v.ctx); err != nil {
		return err
	}
	return s.brokenCopy(s.local.Scrub(v.ctx))
}
