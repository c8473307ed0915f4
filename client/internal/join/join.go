package join

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/repokey"
)

// Request is documented in package client, as Joining.
type Request struct {
	Gateway, Invite, JoinCode, Name  string
	SaveKey, AllowHTTP, NewWorkspace bool
	InRepo                           bool
	Include, HintedInclude           []string
	HintedGateway                    string
	Funder                           *Funder

	Share         func(Destination) (bool, error)
	KeyIssued     func(key string)
	KeepWorkspace func(former, current string) (bool, error)
	ItemsLeft     func(count int)
}

// Join finds or makes the workspace of the clone's repo, and records it in the config.
func (l *Link) Join(ctx context.Context, how Request) error {
	if how.Funder != nil {
		if err := how.Funder.prepare(l, how); err != nil {
			return err
		}
	}
	origin, clone, err := l.beginJoining(ctx, how)
	if err != nil {
		return err
	}
	if l.Include, err = chooseInclude(how, clone); err != nil {
		return err
	}
	if err := l.chooseGateway(ctx, origin, clone, how); err != nil {
		return err
	}
	if err := l.signIn(ctx, how); err != nil {
		return err
	}
	if err := l.nameMember(ctx, how); err != nil {
		return err
	}
	recorded := clone
	clone = l.enrolled(ctx, clone)
	l.Place.Repo = cmp.Or(origin.Key, clone.Repo, repokey.Random())
	if err := l.bind(ctx, origin, clone, how); err != nil {
		return err
	}
	if origin.Has(clone.Repo) || repokey.IsRandom(clone.Repo) {
		if err := replica.RenameRepo(ctx, l.Home, clone.Repo, l.Place.Repo); err != nil {
			return err
		}
	}
	if err := l.chooseInRepo(recorded, how); err != nil {
		return err
	}
	former := l.formerPlace(clone)
	if err := l.remember(ctx, former, how); err != nil {
		return err
	}
	if former != nil && former.Gateway == Local && how.ItemsLeft != nil && (clone.Gateway != l.Place.Gateway || how.JoinCode != "") {
		// A broken embedded gateway is no reason to keep someone from their team.
		if left, _ := l.FormerItems(ctx, *former); len(left) > 0 {
			how.ItemsLeft(len(left))
		}
	}
	return l.enter(ctx)
}

// beginJoining returns the clone's repo, and its record, which is zero if it has none.
func (l *Link) beginJoining(ctx context.Context, how Request) (origin repokey.Repo, clone home.Clone, err error) {
	if err := l.NeedRepo(); err != nil {
		return origin, clone, err
	}
	l.ignoreBackoff, l.allowHTTP = true, how.AllowHTTP
	if origin, err = l.origin(ctx); err != nil && !l.Unjoined { // note files can be read whatever the remote
		return origin, clone, err
	}
	clone = l.Config.Clones[l.Repo.CommonDir]
	if !origin.Has(clone.Repo) {
		same, err := l.isSameClone(ctx, clone)
		if err != nil {
			return origin, clone, err
		}
		if !same {
			clone = home.Clone{}
		}
	}
	if origin.Key == "" && clone.Repo == "" {
		clone = l.findMovedClone(ctx)
	}
	return origin, clone, nil
}

// chooseInRepo goes by the user's latest word, since a repo may be public. With no word, a
// clone keeps what it has, and a new one that has no team's gateway follows its repo.
func (l *Link) chooseInRepo(clone home.Clone, how Request) error {
	folder := notefile.Folder{Repo: l.Repo}
	switch {
	case l.Unjoined:
	case how.InRepo:
		l.InRepo = true
		return folder.Create()
	case how.Gateway != "" || how.Invite != "" || how.JoinCode != "":
	case clone.Gateway == "":
		l.InRepo = l.Place.Gateway == Local && folder.Exists()
	default:
		l.InRepo = clone.InRepo && clone.Gateway == l.Place.Gateway
	}
	return nil
}

func chooseInclude(how Request, clone home.Clone) ([]string, error) {
	prefixes := how.Include
	if prefixes == nil {
		prefixes = clone.Include
		if clone.Workspace == "" {
			prefixes = how.HintedInclude
		}
	}
	var include []string
	for _, given := range prefixes {
		prefix := path.Clean(filepath.ToSlash(given))
		if prefix == "." {
			return nil, nil
		}
		if !filepath.IsLocal(prefix) {
			return nil, problem.Wrap(fmt.Errorf("--include %q is not in the repo", given), "give a folder from its root, such as packages/web")
		}
		include = append(include, prefix)
	}
	slices.Sort(include)
	return slices.Compact(include), nil
}

func (l *Link) bind(ctx context.Context, origin repokey.Repo, clone home.Clone, how Request) error {
	if how.JoinCode != "" {
		return l.useBinding(remote.RedeemJoinCode.Call(ctx, l.Conn, protocol.Join{Code: strings.TrimSpace(how.JoinCode), Repo: l.Place.Repo}))
	}
	list, err := listRepos(ctx, l.Conn)
	if err != nil {
		return err
	}
	before := clone.Place
	if clone.Former != nil && clone.Gateway == Local && clone.Former.Gateway == l.Place.Gateway {
		before = *clone.Former
	}
	if before.Gateway != l.Place.Gateway || before.Member != l.Place.Member {
		before = home.Place{}
	}
	request := protocol.Bind{Repo: l.Place.Repo, Aliases: origin.Aliases}
	switch listed := l.listedKey(list, origin, before, how); {
	case listed == "":
		if request.RenamedFrom, err = l.renamedFrom(ctx, before.Repo, how); err != nil {
			return err
		}
	case listed == origin.Key:
	case list[listed].own && list[origin.Key].workspace == "" && !origin.MayBe(listed):
		// Move the workspace to the repo's canonical key. The old key stays as an alias.
		request.RenamedFrom = listed
		if err := l.useBinding(remote.Bind.Call(ctx, l.Conn, request)); !remote.Is(err, api.Forbidden) {
			return err
		}
		fallthrough // for a read-only key
	default:
		l.Place.Repo, request = listed, protocol.Bind{Repo: listed}
	}
	if err := l.useBinding(remote.Bind.Call(ctx, l.Conn, request)); err != nil {
		return err
	}
	return replica.RenameRepo(ctx, l.Home, request.RenamedFrom, l.Place.Repo)
}

func (l *Link) useBinding(binding *protocol.Binding, err error) error {
	if err == nil {
		l.Place.Workspace = binding.Workspace
	}
	return err
}

// listedKey returns the key under which the account has the repo, or "". If two spellings
// of the repo each have a workspace, the clone keeps the one that it was using.
func (l *Link) listedKey(list repoList, origin repokey.Repo, before home.Place, how Request) string {
	listed := list.find(origin)
	own, ok := list[before.Repo]
	if !ok || !origin.Has(before.Repo) || how.NewWorkspace || own.workspace == list[listed].workspace {
		return listed
	}
	if listed != "" {
		l.Notice(fmt.Sprintf("this clone keeps its workspace as %s, but the same repo has another as %s. To move there with the notes:\n"+
			"  memo export > notes.jsonl && memo init --new-workspace && memo import notes.jsonl", before.Repo, listed))
	}
	return before.Repo
}

// renamedFrom returns the clone's former key, if its workspace should follow it.
func (l *Link) renamedFrom(ctx context.Context, former string, how Request) (string, error) {
	if former == "" || former == l.Place.Repo {
		return "", nil
	}
	if _, err := l.Conn.Binding(ctx, l.Place.Repo); !remote.Is(err, api.NotFound) && !remote.Is(err, api.NoWorkspace) {
		return "", err
	}
	if repokey.IsRandom(former) {
		return former, nil // it has only gained its first remote
	}
	if how.KeepWorkspace == nil {
		return "", nil
	}
	if keep, err := how.KeepWorkspace(former, l.Place.Repo); err != nil || !keep {
		return "", err
	}
	return former, nil
}

func (l *Link) remember(ctx context.Context, former *home.Place, how Request) error {
	head, err := l.Repo.Head()
	if err != nil {
		return err
	}
	clone := home.Clone{Place: l.Place, Commit: head.Commit, Include: l.Include, InRepo: l.InRepo, Former: former}
	if spelling := l.originSpelling(); spelling != clone.Repo {
		clone.Origin = spelling
	}
	return home.Update(ctx, string(l.Home), func(config *home.Config) error {
		if l.Unjoined {
			config.Unjoined[l.Repo.CommonDir] = clone
			return nil
		}
		config.Clones[l.Repo.CommonDir] = clone
		delete(config.Unjoined, l.Repo.CommonDir)
		if how.AllowHTTP && protocol.InTheClear(l.Place.Gateway) {
			saved := config.Gateways[l.Place.Gateway]
			saved.AllowHTTP = true
			config.Gateways[l.Place.Gateway] = saved
		}
		// Going local in one repo does not take new clones away from the team.
		if config.Gateway == "" || l.Place.Gateway != Local && how.Gateway != "" {
			config.Gateway = l.Place.Gateway
		}
		return nil
	})
}
