package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/workspace"
)

// BringItems copies in the items that this repo had on the embedded gateway before
// the clone joined a team. Private items stay private, and the originals stay
// where they are.
func (c *Client) BringItems(ctx context.Context) (*Imported, error) {
	config, err := home.Load(c.home)
	if err != nil {
		return nil, err
	}
	clone, joined := c.recordedIn(config)
	switch {
	case !joined:
		return nil, errNoWorkspace
	case c.embedded != nil:
		return nil, errors.New("this clone is still on the embedded gateway; bring its notes to a team with `memo init --gateway URL --copy-items`")
	case clone.Former == nil:
		return &Imported{States: map[workspace.State]int{}}, nil
	}
	all, err := c.formerItems(ctx, *clone.Former)
	if err != nil {
		return nil, fmt.Errorf("read the embedded gateway: %w", err)
	}
	me, err := c.Me(ctx)
	if err != nil {
		return nil, err
	}
	for i := range all {
		if it := &all[i].Item; it.AuthorID == clone.Former.Member {
			it.Author, it.AuthorID = me.Member.Name, me.Member.ID
		}
	}
	return c.land(ctx, importOf(all, clone.Former.Repo))
}

// formerItems leaves out the items of a pipeline's other repos, whose own clones
// decide where they go.
func (s *session) formerItems(ctx context.Context, former home.Place) ([]api.Archived, error) {
	// The key in the environment is for the team's gateway.
	opts := Options{Dir: s.opts.Dir, Getenv: func(name string) string { return map[string]string{"MEMO_HOME": s.home}[name] }}
	old, err := open(opts, func(s *session) error {
		s.place = former
		return s.connect(ctx)
	})
	if err != nil {
		return nil, err
	}
	defer func() { _ = old.Close() }()
	info, err := call[api.Workspace](ctx, old.conn, http.MethodGet, old.path(""), nil)
	if err != nil {
		return nil, err
	}
	all, err := old.archive(ctx)
	return slices.DeleteFunc(all, func(a api.Archived) bool { return info.Pipeline != "" && a.Item.Repo != former.Repo }), err
}

// formerPlace returns where the embedded gateway keeps the items of a repo that is
// now on a team's, whichever of its clones wrote them. For a clone whose new origin
// has taken it off a team's, it is the place there, in case the repo was only renamed.
func (s *session) formerPlace(before home.Clone) *home.Place {
	switch {
	case s.place.Gateway == LocalGateway && before.Gateway == LocalGateway:
		return before.Former
	case s.place.Gateway == LocalGateway && before.Gateway != "" && before.Repo != s.place.Repo:
		return &before.Place
	case s.place.Gateway == LocalGateway:
		return nil
	case before.Gateway == LocalGateway:
		return &before.Place
	case before.Former != nil:
		return before.Former
	}
	for _, dir := range slices.Sorted(maps.Keys(s.config.Clones)) {
		if other := s.config.Clones[dir]; other.Gateway == LocalGateway && other.Repo == s.place.Repo {
			return &other.Place
		}
	}
	return nil
}
