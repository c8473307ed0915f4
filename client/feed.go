package client

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/memo/memo/gateway/api"
)

// refresh brings this machine's copy of the items up to date.
func (s *session) refresh(ctx context.Context) error {
	if s.local == nil {
		return ErrNotJoined
	}
	for {
		from, err := s.local.Position(ctx)
		if err != nil {
			return s.brokenCopy(err)
		}
		var page api.Changes
		route := fmt.Sprintf("/changes?after=%d&epoch=%s", from.Seq, url.QueryEscape(from.Epoch))
		if err := s.conn.Get(ctx, s.path(route), &page); err != nil {
			return err
		}
		if err := s.local.Apply(ctx, from, &page); err != nil {
			return s.brokenCopy(err)
		}
		if !page.More {
			s.learn(&page)
			return nil
		}
	}
}

func (s *session) brokenCopy(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("the local copy of the workspace: %w; the folder \"copies\" in %s is safe to delete", err, s.home)
}

func (s *session) learn(page *api.Changes) {
	s.mu.Lock()
	s.member, s.binding = page.Member, page.Binding
	s.mu.Unlock()
	switch binding := page.Binding; {
	case s.conn.Repo == "":
	case binding == nil:
		s.noticeOnce("this repo no longer uses this workspace, which takes no more of its notes; run `memo init`")
	case binding.Workspace != s.place.Workspace && binding.Pipeline != "":
		s.noticeOnce(fmt.Sprintf("this repo has joined the pipeline %q, and this clone still reads its old workspace; run `memo init`", binding.Pipeline))
	case binding.Workspace != s.place.Workspace:
		s.noticeOnce("this repo has moved to another workspace, and this clone still reads the old one; run `memo init`")
	}
}

// caller returns the member's id and the repo's binding, as of the last refresh.
// The binding always names this Client's workspace.
func (s *session) caller() (member string, binding api.Binding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.binding != nil && s.binding.Workspace == s.place.Workspace {
		return s.member, *s.binding
	}
	return s.member, api.Binding{Workspace: s.place.Workspace, Repo: s.place.Repo}
}

func (s *session) lookUpBinding(ctx context.Context, repo string) (*api.Binding, error) {
	var binding api.Binding
	return &binding, s.conn.Get(ctx, "/v1/binding?repo="+url.QueryEscape(repo), &binding)
}
