package join

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/protocol"
)

// formerPlace returns where the repo's notes were before this join, or nil. For a repo
// that joins a team, that is the embedded gateway, whichever clone wrote them there. For
// a clone that a new origin takes off a team's gateway, it is the team's workspace, in
// case the repo was only renamed.
func (l *Link) formerPlace(before home.Clone) *home.Place {
	switch {
	case l.Place.Gateway == Local && before.Gateway == Local:
		return before.Former
	case l.Place.Gateway == Local && before.Gateway != "" && before.Repo != l.Place.Repo:
		return &before.Place
	case l.Place.Gateway == Local:
		return nil
	case before.Gateway == Local:
		return &before.Place
	case before.Former != nil:
		return before.Former
	}
	for _, clones := range []map[string]home.Clone{l.Config.Clones, l.Config.Unjoined} {
		for _, dir := range slices.Sorted(maps.Keys(clones)) {
			if other := clones[dir]; other.Gateway == Local && other.Repo == l.Place.Repo {
				return &other.Place
			}
		}
	}
	return nil
}

// Former returns the clone's place on the embedded gateway before it joined a team, or
// nil. It reads the config again, since Join has written it.
func (l *Link) Former() (former *home.Place, joined bool, err error) {
	config, err := home.Load(string(l.Home))
	if err != nil {
		return nil, false, err
	}
	clone, joined := l.recordedIn(config)
	return clone.Former, joined, nil
}

// FormerItems reads the repo's items at that place. It leaves out those of a pipeline's
// other repos, whose own clones decide where they go.
func (l *Link) FormerItems(ctx context.Context, former home.Place) ([]protocol.Archived, error) {
	// The key in the environment is for the team's gateway.
	old, err := Load(Options{Getenv: func(name string) string { return map[string]string{"MEMO_HOME": string(l.Home)}[name] }})
	if err != nil {
		return nil, err
	}
	defer func() { _ = old.Close() }()
	old.Place = former
	if err := old.connect(ctx); err != nil {
		return nil, err
	}
	conn := old.Conn.In(former.Workspace)
	info, err := remote.Describe.Call(ctx, conn)
	if err != nil {
		return nil, err
	}
	all, err := remote.Archive.Call(ctx, conn)
	return slices.DeleteFunc(all, func(a protocol.Archived) bool { return info.Pipeline != "" && a.Item.Repo != former.Repo }), err
}

// SetInRepo records where the clone's new shared notes go, and returns where they do. A
// clone that has had no init keeps what it has.
func (l *Link) SetInRepo(ctx context.Context, wanted bool) (inRepo bool, err error) {
	if _, joined := l.recorded(); !joined {
		return l.InRepo, nil
	}
	return wanted, home.Update(ctx, string(l.Home), func(config *home.Config) error {
		if clone, joined := l.recordedIn(config); joined {
			clone.InRepo = wanted
			config.Clones[l.Repo.CommonDir] = clone
		}
		return nil
	})
}

// Follow records where the clone's repo belongs after a change of pipelines, and reports
// whether that moved the clone.
func (l *Link) Follow(ctx context.Context, before protocol.Binding, moves []api.Move) (followed bool, err error) {
	if l.Repo == nil || before.Repo == "" {
		return false, nil
	}
	now, err := l.Conn.Binding(ctx, before.Repo)
	now = cmp.Or(now, &protocol.Binding{})
	moved := slices.ContainsFunc(moves, func(m api.Move) bool { return m.Repo == before.Repo || m.Repo == now.Repo })
	unbound := remote.Is(err, api.NotFound)
	switch {
	case !moved || now.Workspace == before.Workspace:
		return false, nil
	case err != nil && !unbound:
		return false, err
	}
	err = home.Update(ctx, string(l.Home), func(config *home.Config) error {
		if clone, joined := l.recordedIn(config); joined && clone.Place == l.Place {
			clone.Left, clone.Workspace = unbound, cmp.Or(now.Workspace, clone.Workspace)
			config.Clones[l.Repo.CommonDir], followed = clone, true
		}
		return nil
	})
	return followed && err == nil, err
}
