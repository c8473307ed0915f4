package client

import (
	"cmp"
	"context"
	"errors"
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
// the clone has, or else takes the gateway last joined, or else the embedded one.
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
		if s.repo == nil {
			return notRepo(s.opts.Dir)
		}
		s.insists, s.allowHTTP = true, how.AllowHTTP
		key, err := s.originKey(ctx)
		if err != nil {
			return err
		}
		clone := s.config.Clones[s.repo.CommonDir]
		if key != clone.Repo && !s.isSameClone(ctx, clone) {
			clone = home.Clone{}
		}
		if key == "" && clone.Repo == "" {
			clone = s.beforeItsMove(ctx)
		}
		if s.include, err = chooseInclude(how, clone); err != nil {
			return err
		}
		if err := s.chooseGateway(clone, how); err != nil {
			return err
		}
		if err := signIn(s); err != nil {
			return err
		}
		if s.place.Repo = cmp.Or(key, clone.Repo); s.place.Repo == "" {
			s.place.Repo = repokey.Random()
		}
		if err := s.bind(ctx, clone, how); err != nil {
			return err
		}
		former := s.formerPlace(clone)
		if err := s.remember(ctx, former, how); err != nil {
			return err
		}
		if former != nil && how.ItemsLeft != nil && (clone.Gateway != s.place.Gateway || how.JoinCode != "") {
			// A broken embedded gateway is no reason to keep someone from their team.
			if left, _ := s.formerItems(ctx, *former); len(left) > 0 {
				how.ItemsLeft(len(left))
			}
		}
		return s.enter(ctx)
	})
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

func (s *session) chooseGateway(clone home.Clone, how Joining) (err error) {
	chosen := how.Gateway
	if chosen == "" {
		chosen, err = s.envGateway()
	} else if chosen != LocalGateway {
		chosen, err = gatewayurl.Normalize(chosen)
	}
	if err != nil {
		return err
	}
	s.useUsualGateway(chosen, clone)
	hinted, err := gatewayurl.Normalize(how.HintedGateway)
	if err == nil && chosen == "" && clone.Gateway == "" && hinted != s.place.Gateway {
		command := "memo init --gateway " + hinted
		if len(s.config.Gateways[hinted].Keys) == 0 {
			command += " --invite CODE"
		}
		return fmt.Errorf("this repo's instructions say that its team uses %s. If you trust that, join it:\n  %s\nor keep your notes on this machine:\n  memo init --local", hinted, command)
	}
	if s.place.Gateway == LocalGateway && (how.Invite != "" || how.JoinCode != "") {
		return errors.New("a code belongs to a served gateway; name it with --gateway URL")
	}
	return nil
}

func (s *session) bind(ctx context.Context, clone home.Clone, how Joining) error {
	var binding api.Binding
	var err error
	if how.JoinCode != "" {
		err = s.conn.Post(ctx, "/v1/join-codes/redeem", api.Join{Code: strings.TrimSpace(how.JoinCode), Repo: s.place.Repo}, &binding)
	} else {
		request := api.Bind{Repo: s.place.Repo}
		if request.RenamedFrom, err = s.renamedFrom(ctx, clone, how); err == nil {
			err = s.conn.Post(ctx, "/v1/bindings", request, &binding)
		}
	}
	s.place.Workspace = binding.Workspace
	return err
}

// renamedFrom returns the clone's former key, if its workspace should follow it.
func (s *session) renamedFrom(ctx context.Context, clone home.Clone, how Joining) (string, error) {
	if clone.Gateway != s.place.Gateway || clone.Member != s.place.Member || clone.Repo == s.place.Repo {
		return "", nil
	}
	if _, err := s.lookUpBinding(ctx, s.place.Repo); !remote.Is(err, api.NotFound) && !remote.Is(err, api.NoWorkspace) {
		return "", err
	}
	if repokey.IsRandom(clone.Repo) {
		return clone.Repo, nil // it has only gained its first remote
	}
	if how.KeepWorkspace == nil {
		return "", nil
	}
	if keep, err := how.KeepWorkspace(clone.Repo, s.place.Repo); err != nil || !keep {
		return "", err
	}
	return clone.Repo, nil
}

func (s *session) remember(ctx context.Context, former *home.Place, how Joining) error {
	head, err := s.repo.Head()
	if err != nil {
		return err
	}
	clone := home.Clone{Place: s.place, Commit: head.Commit, Include: s.include, Former: former}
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
