package client

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/gateway/api"
)

// feedPatience is how long a read waits for a gateway that is alive and stuck.
const feedPatience = 8 * time.Second

// refresh delivers the outbox, brings this machine's copy of the items up to date,
// and pins those that wait for this member.
func (c *Client) refresh(ctx context.Context) error {
	if c.local == nil {
		return ErrNotJoined
	}
	err := c.exchange(ctx)
	if errors.Is(err, local.ErrDamaged) {
		err = c.exchange(ctx)
	}
	if err != nil {
		return err
	}
	return c.pinAwaited(ctx)
}

// exchange reads the feed first, which tells who the caller is and whether the
// gateway still has the items that the outbox changes.
func (s *session) exchange(ctx context.Context) error {
	if err := s.local.Mend(ctx); err != nil {
		return s.brokenCopy(err)
	}
	if err := s.pull(ctx); err != nil {
		return err
	}
	if err := s.sendAgain(ctx); err != nil {
		return err
	}
	settled, err := s.deliver(ctx)
	if err == nil && settled > 0 {
		err = s.pull(ctx)
	}
	if err != nil {
		return err
	}
	return s.showOutbox(ctx)
}

// pull follows the feed to its end. That must bring back every change that the gateway
// had acknowledged before. If it does not, the gateway has lost one, and the copy starts
// again as it does in a new epoch.
func (s *session) pull(ctx context.Context) error {
	unread, err := s.local.Unread(ctx)
	if err != nil {
		return s.brokenCopy(err)
	}
	if err := s.follow(ctx); err != nil {
		return err
	}
	if lost, err := s.local.RewindIfUnread(ctx, unread); err != nil || !lost {
		return s.brokenCopy(err)
	}
	return s.follow(ctx)
}

// follow ends when the copy has reached what was the feed's end during this call,
// whichever process took it there.
func (s *session) follow(ctx context.Context) error {
	var last *api.Changes
	for {
		from, err := s.local.Position(ctx)
		if err != nil {
			return s.brokenCopy(err)
		}
		if last != nil && from.Epoch == last.Epoch && from.Seq >= last.Seq {
			s.warnOfMove(last.Binding)
			return s.learn(ctx, last)
		}
		var page api.Changes
		route := fmt.Sprintf("/changes?after=%d&epoch=%s", from.Seq, url.QueryEscape(from.Epoch))
		if err := s.conn.Within(patience(ctx)).Get(ctx, s.path(route), &page); err != nil {
			return err
		}
		if page.Epoch == "" {
			return fmt.Errorf("%w at %s: that address does not answer as a memo gateway does; check the URL", ErrUnreachable, s.conn.URL)
		}
		if err := s.local.Apply(ctx, from, &page); err != nil {
			return s.brokenCopy(err)
		}
		if !page.More && (last == nil || page.Epoch != last.Epoch || page.Seq < last.Seq) {
			last = &page
		}
	}
}

// patience leaves a caller with a deadline time to answer from the copy.
func patience(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(feedPatience, time.Until(deadline)/2)
	}
	return feedPatience
}

func (s *session) brokenCopy(err error) error {
	switch {
	case err == nil, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded), errors.Is(err, local.ErrDamaged):
		return err
	case isFullDisk(err.Error()):
		return fmt.Errorf("the local copy of the workspace: %w; %s", err, s.wayBack(err.Error()))
	}
	return fmt.Errorf("the local copy of the workspace: %w; the folder \"copies\" in %s is safe to delete", err, s.home)
}

func (s *session) warnOfMove(binding *api.Binding) {
	switch {
	case s.conn.Repo == "":
	case binding == nil:
		s.noticeOnce("this repo no longer uses this workspace, which takes no more of its notes; run `memo init`")
	case binding.Workspace != s.place.Workspace && binding.Pipeline != "":
		s.noticeOnce(fmt.Sprintf("this repo has joined the pipeline %q, and this clone still reads its old workspace; run `memo init`", binding.Pipeline))
	case binding.Workspace != s.place.Workspace:
		s.noticeOnce("this repo has moved to another workspace, and this clone still reads the old one; run `memo init`")
	case binding.Deserted:
		s.noticeOnce("this workspace's members have moved to another, and this clone still reads the old one; ask them for a new join code, then run `memo init --join CODE`")
	}
}

func (s *session) lookUpBinding(ctx context.Context, repo string) (*api.Binding, error) {
	var binding api.Binding
	return &binding, s.conn.Get(ctx, "/v1/bindings/current?repo="+url.QueryEscape(repo), &binding)
}
