package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/repokey"
)

// FindWorkspace takes the workspace that the environment pins, or else the clone's.
func (l *Link) FindWorkspace(ctx context.Context) error {
	gatewayURL, err := l.envGateway()
	if err != nil {
		return err
	}
	id, ref := l.Getenv("MEMO_WORKSPACE_ID"), l.Getenv("MEMO_REPO_REF")
	clone, joined := l.recorded()
	switch {
	case (id == "") != (ref == ""):
		return problem.New("MEMO_WORKSPACE_ID and MEMO_REPO_REF go together", "set both, as `memo status` shows them, or neither")
	case id != "":
		err = l.usePinned(ctx, gatewayURL, id, ref)
	case l.Workspace != "" && !joined:
		l.Place = l.usualPlace(gatewayURL, clone)
		err = l.dropClone()
	case l.Repo == nil:
		return l.NeedRepo()
	case joined && (gatewayURL == "" || gatewayURL == clone.Gateway || clone.Gateway == Local && !l.isSet("CI")):
		if err = l.useRecorded(ctx, clone); errors.Is(err, errAnotherClone) {
			return l.orUnjoined(ctx, NotJoined())
		}
	case gatewayURL != "":
		l.Place.Gateway, l.Include = gatewayURL, clone.Include
		if err = l.useEnvGateway(ctx); errors.Is(err, ErrNotJoined) {
			return l.orUnjoined(ctx, err)
		}
		return err
	default:
		return l.orUnjoined(ctx, NotJoined())
	}
	if err != nil {
		return err
	}
	if err := l.connect(ctx); err != nil {
		return err
	}
	return l.enter(ctx)
}

// FindCopy is [Link.FindWorkspace] for a caller that will call no gateway.
func (l *Link) FindCopy(ctx context.Context) error {
	l.copyOnly = true
	return l.FindWorkspace(ctx)
}

// FindRecord takes the workspace that init recorded, and needs neither a key nor a gateway.
func (l *Link) FindRecord(ctx context.Context) error {
	clone, joined := l.recorded()
	if !joined {
		clone, joined = l.Config.Unjoined[l.commonDir()]
	}
	if !joined {
		return NotJoined()
	}
	l.Place = clone.Place
	return l.enter(ctx)
}

// FindAccount is [Link.FindWorkspace], except that outside a joined clone it takes the
// gateway last joined, and no workspace.
func (l *Link) FindAccount(ctx context.Context) error {
	l.ignoreBackoff = true
	gatewayURL, err := l.envGateway()
	if err != nil {
		return err
	}
	clone, joined := l.recorded()
	if joined && gatewayURL == clone.Gateway || gatewayURL == "" && (joined || l.hasNoteFolder()) || l.Getenv("MEMO_WORKSPACE_ID") != "" {
		return l.FindWorkspace(ctx)
	}
	l.Place = l.usualPlace(gatewayURL, clone)
	if l.Place.Gateway == Local && l.findKey() == "" {
		return l.signIn(ctx, Request{})
	}
	return l.connect(ctx)
}

// enter settles on a workspace.
func (l *Link) enter(ctx context.Context) error {
	l.Conn.Repo = l.Place.Repo
	if l.Workspace != "" && l.Workspace != l.Place.Workspace {
		l.Place.Workspace, l.Conn.Repo = l.Workspace, ""
	}
	if l.Place.Workspace == "" && l.Conn.URL != "" {
		binding, err := remote.Bind.Call(ctx, l.Conn.WithTimeout(ctx), protocol.Bind{Repo: l.Place.Repo})
		if err != nil {
			binding = replica.LastBinding(l.Home, l.Place.Gateway, l.Conn.Key, l.Place.Repo, err)
		}
		if binding == nil {
			return err
		}
		l.Place.Workspace, l.Place.Repo = binding.Workspace, binding.Repo
	}
	id := l.Place.Workspace
	if url.PathEscape(id) != id || strings.Trim(id, ".") == "" {
		return problem.New(fmt.Sprintf("%q is not a workspace's id", id), "`memo workspace list` shows them")
	}
	l.Conn.Workspace = id
	return nil
}

// recorded returns what init noted for this clone.
func (l *Link) recorded() (clone home.Clone, joined bool) { return l.recordedIn(l.Config) }

func (l *Link) recordedIn(config *home.Config) (clone home.Clone, joined bool) {
	clone, joined = config.Clones[l.commonDir()]
	return clone, joined && !clone.Left
}

// commonDir is the clone's key in the config, or empty with no clone.
func (l *Link) commonDir() string {
	if l.Repo == nil {
		return ""
	}
	return l.Repo.CommonDir
}

func (l *Link) envGateway() (string, error) {
	address := l.Getenv("MEMO_GATEWAY_URL")
	if address == "" {
		return "", nil
	}
	gatewayURL, err := protocol.NormalizeURL(address)
	if err != nil {
		return "", fmt.Errorf("MEMO_GATEWAY_URL: %w", err)
	}
	return gatewayURL, nil
}

// usualPlace picks the gateway named, or else the clone's (even after uninit), or else
// the one last joined.
func (l *Link) usualPlace(named string, clone home.Clone) home.Place {
	place := home.Place{Gateway: cmp.Or(named, clone.Gateway, l.Config.Gateway, Local)}
	if place.Gateway == clone.Gateway {
		place.Member = clone.Member
	} else if clone.Former != nil && place.Gateway == clone.Former.Gateway {
		place.Member = clone.Former.Member
	}
	return place
}

const errAnotherClone = problem.Sentinel("the record is that of an earlier clone in this folder")

func (l *Link) useRecorded(ctx context.Context, clone home.Clone) error {
	l.Place, l.Include, l.InRepo = clone.Place, clone.Include, clone.InRepo
	if l.hasOriginOf(clone) {
		return nil
	}
	origin, err := l.origin(ctx)
	unchanged := origin.Key == "" && repokey.IsRandom(clone.Repo)
	if err != nil || origin.Has(clone.Repo) || unchanged && clone.Gateway == Local {
		return err
	}
	same, err := l.isSameClone(ctx, clone)
	changed := fmt.Sprintf("this clone joined as %s, and its origin has changed since", clone.Repo)
	switch owner := repokey.Owner(origin.Key); {
	case err != nil:
		return err
	case !same:
		return errAnotherClone
	case unchanged:
	case clone.Gateway != Local && !repokey.IsRandom(clone.Repo) && (owner == "" || owner != repokey.Owner(clone.Repo)):
		return problem.Wrap(notJoined(changed+" and may not be the team's, so nothing was sent"), "run `memo init`")
	default:
		l.needsInit(problem.New(changed, "run `memo init`"))
	}
	return nil
}

// isSameClone tells a changed remote from another repo in the same folder.
func (l *Link) isSameClone(ctx context.Context, clone home.Clone) (bool, error) {
	if clone.Commit == "" {
		return true, nil
	}
	_, err := l.Repo.CommitTime(ctx, clone.Commit)
	if errors.Is(err, gitrepo.ErrMissing) {
		return false, nil
	}
	return err == nil, err
}

// findMovedClone looks for this clone's record under a folder that no longer exists. A
// repo with no remote has no other way back to its workspace after a rename.
func (l *Link) findMovedClone(ctx context.Context) home.Clone {
	clones := maps.Clone(l.Config.Clones)
	maps.Copy(clones, l.Config.Unjoined)
	for _, dir := range slices.Sorted(maps.Keys(clones)) {
		clone := clones[dir]
		if !repokey.IsRandom(clone.Repo) || clone.Commit == "" || exists(dir) {
			continue
		}
		if same, _ := l.isSameClone(ctx, clone); same {
			l.Notice("this repo was at " + filepath.Dir(dir) + ", and keeps the notes that it had there")
			return clone
		}
	}
	return home.Clone{}
}

// usePinned keeps the clone only if it is the pinned repo's.
func (l *Link) usePinned(ctx context.Context, gatewayURL, id, ref string) error {
	key, err := repokey.Normalize(ref)
	if err != nil {
		return fmt.Errorf("MEMO_REPO_REF: %w", err)
	}
	l.Place = home.Place{Gateway: cmp.Or(gatewayURL, l.Config.Gateway, Local), Workspace: id, Repo: key}
	for _, clone := range l.Config.Clones {
		if clone.Workspace == id && (gatewayURL == "" || gatewayURL == clone.Gateway) {
			l.Place.Gateway, l.Place.Member = clone.Gateway, clone.Member
		}
	}
	if l.Repo == nil || !l.isCloneOf(ctx, key) {
		return l.dropClone()
	}
	clone, _ := l.recorded()
	l.Include, l.InRepo = clone.Include, clone.InRepo && clone.Workspace == id
	return nil
}

func (l *Link) isCloneOf(ctx context.Context, key string) bool {
	if clone, _ := l.recorded(); clone.Repo == key || l.originSpelling() == key {
		return true
	}
	origin, _ := l.origin(ctx)
	return origin.Has(key)
}

// HasWorkspace reports whether init, the environment or its note files give the clone a workspace.
func (l *Link) HasWorkspace() bool {
	if l.Getenv("MEMO_WORKSPACE_ID") != "" {
		key, err := repokey.Normalize(l.Getenv("MEMO_REPO_REF"))
		return err != nil || l.isCloneOf(context.Background(), key) // Open names what is wrong
	}
	clone, joined := l.recorded()
	return joined || !clone.Left && l.Getenv("MEMO_GATEWAY_URL") != "" || l.hasNoteFolder()
}

func (l *Link) dropClone() error {
	if l.Repo == nil {
		return nil
	}
	err := l.Repo.Close()
	l.Repo = nil
	return err
}

// useEnvGateway connects a clone that never ran init to MEMO_GATEWAY_URL. A shell's
// profile sets that for every repo, so only a job may add a repo that the team lacks.
func (l *Link) useEnvGateway(ctx context.Context) error {
	origin, err := l.origin(ctx)
	if err != nil {
		return err
	}
	if origin.Key == "" {
		return problem.Wrap(notJoined("this clone has no origin remote to find its workspace by"), "add one, or run `memo init`")
	}
	if err := l.connect(ctx); err != nil {
		return err
	}
	if l.copyOnly {
		return l.useLastBinding(ctx, origin, nil)
	}
	list, err := listRepos(ctx, l.Conn)
	switch l.Place.Repo = list.find(origin); {
	case err != nil:
		return l.useLastBinding(ctx, origin, err)
	case l.Place.Repo != "":
	case l.isJob():
		l.Place.Repo = origin.Key
	default:
		return problem.Wrap(notJoined("MEMO_GATEWAY_URL names "+l.Place.Gateway+", where your team does not have this repo, so nothing about it was sent"),
			"share it with `memo init`, or keep it on this machine with `memo init --local`")
	}
	return l.enter(ctx)
}

// useLastBinding takes the workspace that the gateway last gave the repo. Failure is why
// the gateway has not said, or nil if it was not asked.
func (l *Link) useLastBinding(ctx context.Context, origin repokey.Repo, failure error) error {
	for _, key := range origin.Keys() {
		if last := replica.LastBinding(l.Home, l.Place.Gateway, l.Conn.Key, key, failure); last != nil {
			l.Place.Repo, l.Place.Workspace = key, last.Workspace
			return l.enter(ctx)
		}
	}
	return cmp.Or[error](failure, notJoined("this machine has no copy of the notes yet"))
}

// isJob reports whether this looks like a script's machine. On a person's, clones have
// joined, hooks have run, or a harness keeps a server running.
func (l *Link) isJob() bool {
	return l.isSet("CI") || len(l.Config.Clones) == 0 && !exists(l.Home.Clones()) && !l.Watch
}
