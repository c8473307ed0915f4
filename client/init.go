package client

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/gatewayurl"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/repokey"
)

// Joining says how [Init] finds a clone's workspace. The zero value keeps what
// the clone has. A new clone takes a gateway whose account has the repo, or where a
// repo of the same host and owner has joined, and otherwise the embedded one.
type Joining struct {
	Gateway  string // a URL, or LocalGateway
	Invite   string // redeemed for a key
	JoinCode string // makes the caller a guest
	Name     string // a new member's; git's user.name if empty
	// Funding gets the key from a wallet, and pays.
	Funding *Funding
	// SaveKey keeps the key in MEMO_API_KEY, as a member's second machine needs.
	SaveKey bool
	// AllowHTTP lets the key cross a network unencrypted, and is remembered for
	// the gateway.
	AllowHTTP bool
	// Include limits the graph to these folders, and is remembered. Nil keeps
	// what the clone has, and "." lifts the limit.
	Include []string

	// HintedGateway and HintedInclude come from the repo's own files. A clone
	// that is new takes the prefixes, and stops if its gateway would differ.
	HintedGateway string
	HintedInclude []string

	// NewWorkspace leaves a workspace that the clone has under another spelling of
	// its remote, for the one under the repo's own key.
	NewWorkspace bool

	// Share is asked whether a repo that may not be the team's should join its
	// gateway all the same. If nil, it should not.
	Share func(Destination) (bool, error)
	// KeyIssued is given a new key as soon as it exists.
	KeyIssued func(key string)
	// KeepWorkspace is asked, when the origin has changed to a repo that has no
	// workspace, whether it is the same repo renamed. If nil, it is not.
	KeepWorkspace func(former, current string) (bool, error)
	// ItemsLeft is told how many items the repo has on the embedded gateway, if it
	// has any and the clone is joining a team. [Client.BringItems] copies them.
	ItemsLeft func(count int)
}

// Init joins the clone that holds opts.Dir to its repo's workspace, and records
// that in memo's folder. It uploads nothing: [Client.Sync] does.
func Init(ctx context.Context, opts Options, how Joining) (*Client, error) {
	if how.Funding != nil {
		return initFunded(ctx, opts, how)
	}
	return join(ctx, opts, how, func(s *session) error { return s.signIn(ctx, how) })
}

func join(ctx context.Context, opts Options, how Joining, signIn func(*session) error) (*Client, error) {
	return open(opts, func(s *session) error {
		origin, clone, err := s.beginJoining(ctx, how)
		if err != nil {
			return err
		}
		if s.include, err = chooseInclude(how, clone); err != nil {
			return err
		}
		if err := s.chooseGateway(ctx, origin, clone, how); err != nil {
			return err
		}
		if err := signIn(s); err != nil {
			return err
		}
		if s.place.Repo = origin.Key; origin.Key == "" {
			s.place.Repo = cmp.Or(clone.Repo, repokey.Random())
		}
		if err := s.bind(ctx, origin, clone, how); err != nil {
			return err
		}
		if origin.Has(clone.Repo) || repokey.IsRandom(clone.Repo) {
			if err := s.renameCaptures(ctx, clone.Repo); err != nil {
				return err
			}
		}
		former := s.formerPlace(clone)
		if err := s.remember(ctx, former, how); err != nil {
			return err
		}
		if former != nil && former.Gateway == LocalGateway && how.ItemsLeft != nil && (clone.Gateway != s.place.Gateway || how.JoinCode != "") {
			// A broken embedded gateway is no reason to keep someone from their team.
			if left, _ := s.formerItems(ctx, *former); len(left) > 0 {
				how.ItemsLeft(len(left))
			}
		}
		return s.enter(ctx)
	})
}

// beginJoining returns the clone's repo, and its record, which is zero if it has none.
func (s *session) beginJoining(ctx context.Context, how Joining) (origin repokey.Repo, clone home.Clone, err error) {
	if s.repo == nil {
		return origin, clone, notRepo(s.opts.Dir)
	}
	s.insists, s.allowHTTP = true, how.AllowHTTP
	if origin, err = s.origin(ctx); err != nil {
		return origin, clone, err
	}
	clone = s.config.Clones[s.repo.CommonDir]
	if !origin.Has(clone.Repo) {
		same, err := s.isSameClone(ctx, clone)
		if err != nil {
			return origin, clone, err
		}
		if !same {
			clone = home.Clone{}
		}
	}
	if origin.Key == "" && clone.Repo == "" {
		clone = s.beforeItsMove(ctx)
	}
	return origin, clone, nil
}

func chooseInclude(how Joining, clone home.Clone) ([]string, error) {
	prefixes := how.Include
	if prefixes == nil {
		if prefixes = clone.Include; clone.Workspace == "" {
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
			return nil, fmt.Errorf("--include %q is not in the repo; give a folder from its root, such as packages/web", given)
		}
		include = append(include, prefix)
	}
	slices.Sort(include)
	return slices.Compact(include), nil
}

func (s *session) bind(ctx context.Context, origin repokey.Repo, clone home.Clone, how Joining) error {
	if how.JoinCode != "" {
		return s.askBinding(ctx, "/v1/join-codes/redeem", api.Join{Code: strings.TrimSpace(how.JoinCode), Repo: s.place.Repo})
	}
	list, err := listRepos(ctx, s.conn)
	if err != nil {
		return err
	}
	before := clone.Place
	if clone.Former != nil && clone.Gateway == LocalGateway && clone.Former.Gateway == s.place.Gateway {
		before = *clone.Former
	}
	if before.Gateway != s.place.Gateway || before.Member != s.place.Member {
		before = home.Place{}
	}
	request := api.Bind{Repo: s.place.Repo, Aliases: origin.Aliases}
	switch listed := s.listedKey(list, origin, before, how); {
	case listed == "":
		if request.RenamedFrom, err = s.renamedFrom(ctx, before.Repo, how); err != nil {
			return err
		}
	case listed == origin.Key:
	case list[listed].own && list[origin.Key].workspace == "" && !origin.MayBe(listed):
		// The workspace moves to the key that every spelling gives. Its old one still leads there.
		request.RenamedFrom = listed
		if err := s.askBinding(ctx, "/v1/bindings", request); !remote.Is(err, api.Forbidden) {
			return err
		}
		fallthrough // for a read-only key
	default:
		s.place.Repo, request = listed, api.Bind{Repo: listed}
	}
	if err := s.askBinding(ctx, "/v1/bindings", request); err != nil {
		return err
	}
	return s.renameCaptures(ctx, request.RenamedFrom)
}

// renameCaptures keeps what hooks captured under a former key with the repo.
func (s *session) renameCaptures(ctx context.Context, former string) error {
	if former == "" || former == s.place.Repo {
		return nil
	}
	return s.captures.Rename(ctx, former, s.place.Repo)
}

func (s *session) askBinding(ctx context.Context, route string, request any) error {
	var binding api.Binding
	err := s.conn.Post(ctx, route, request, &binding)
	s.place.Workspace = binding.Workspace
	return err
}

// listedKey returns the key under which the account has the repo, or "". Where two
// spellings have a workspace each, a clone keeps the one that has its notes.
func (s *session) listedKey(list repoList, origin repokey.Repo, before home.Place, how Joining) string {
	listed := list.find(origin)
	own, ok := list[before.Repo]
	if !ok || !origin.Has(before.Repo) || how.NewWorkspace || own.workspace == list[listed].workspace {
		return listed
	}
	if listed != "" {
		s.opts.Notice(fmt.Sprintf("this clone keeps its workspace as %s, but the same repo has another as %s. To move there with the notes:\n"+
			"  memo export > notes.jsonl && memo init --new-workspace && memo import notes.jsonl", before.Repo, listed))
	}
	return before.Repo
}

// renamedFrom returns the clone's former key, if its workspace should follow it.
func (s *session) renamedFrom(ctx context.Context, former string, how Joining) (string, error) {
	if former == "" || former == s.place.Repo {
		return "", nil
	}
	if _, err := s.lookUpBinding(ctx, s.place.Repo); !remote.Is(err, api.NotFound) && !remote.Is(err, api.NoWorkspace) {
		return "", err
	}
	if repokey.IsRandom(former) {
		return former, nil // it has only gained its first remote
	}
	if how.KeepWorkspace == nil {
		return "", nil
	}
	if keep, err := how.KeepWorkspace(former, s.place.Repo); err != nil || !keep {
		return "", err
	}
	return former, nil
}

func (s *session) remember(ctx context.Context, former *home.Place, how Joining) error {
	head, err := s.repo.Head()
	if err != nil {
		return err
	}
	clone := home.Clone{Place: s.place, Commit: head.Commit, Include: s.include, Former: former}
	if spelling := s.originSpelling(); spelling != clone.Repo {
		clone.Origin = spelling
	}
	return home.Update(ctx, s.home, func(config *home.Config) error {
		config.Clones[s.repo.CommonDir] = clone
		if how.AllowHTTP && gatewayurl.InTheClear(s.place.Gateway) {
			saved := config.Gateways[s.place.Gateway]
			saved.AllowHTTP = true
			config.Gateways[s.place.Gateway] = saved
		}
		// Going local in one repo does not take new clones away from the team.
		if config.Gateway == "" || s.place.Gateway != LocalGateway && how.Gateway != "" {
			config.Gateway = s.place.Gateway
		}
		return nil
	})
}
