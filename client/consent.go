package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/memo/memo/internal/gatewayurl"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/repokey"
)

// Destination is the gateway that a clone would join.
type Destination struct {
	Gateway string // a URL, or LocalGateway
	Repo    string // the repo's key; empty if it has no remote
	// Doubt says why the repo may not be that team's. Unless it is empty, the repo
	// goes there only if the user agrees.
	Doubt string
	// Former is the repo that the clone joined there as, if its origin has changed.
	Former string

	member string
}

// Advice tells the user that the repo stays on this machine, and how it would join.
func (d Destination) Advice() string {
	text := fmt.Sprintf("nothing about this repo goes to %s, since %s. To share its code graph and notes with that team:\n  memo init --gateway %[1]s", d.Gateway, d.Doubt)
	if d.Former != "" {
		text += fmt.Sprintf(" --new-workspace\nor, if it is %s renamed:\n  memo init --gateway %s --keep-workspace", d.Former, d.Gateway)
	}
	return text
}

// FindDestination says where [Init] would take the clone. It changes nothing, and
// sends nothing about the repo.
func FindDestination(ctx context.Context, opts Options, how Joining) (to Destination, err error) {
	c, err := open(opts, func(s *session) error {
		origin, clone, err := s.beginJoining(ctx, how)
		if err == nil {
			to, err = s.destination(ctx, origin, clone, how)
		}
		return err
	})
	if err != nil {
		return to, err
	}
	return to, c.Close()
}

// chooseGateway leaves a repo on this machine unless it is known to be the team's,
// or the user says so.
func (s *session) chooseGateway(ctx context.Context, origin repokey.Repo, clone home.Clone, how Joining) error {
	to, err := s.destination(ctx, origin, clone, how)
	agreed := to.Doubt == ""
	if err == nil && !agreed && how.Share != nil {
		agreed, err = how.Share(to)
	}
	switch {
	case err != nil:
		return err
	case agreed:
		s.place.Gateway, s.place.Member = to.Gateway, to.member
	case how.Invite != "" || how.Funding != nil:
		return fmt.Errorf("this would share the repo with %s, though %s; if you mean that, add --gateway %[1]s", to.Gateway, to.Doubt)
	default:
		s.opts.Notice(to.Advice())
		s.place.Gateway = LocalGateway
	}
	return nil
}

func (s *session) destination(ctx context.Context, origin repokey.Repo, clone home.Clone, how Joining) (to Destination, err error) {
	named := how.Gateway
	if named == "" {
		named, err = s.envGateway()
	} else if named != LocalGateway {
		named, err = gatewayurl.Normalize(named)
	}
	if err != nil {
		return to, err
	}
	usual := s.usualPlace(named, clone)
	to = Destination{Gateway: usual.Gateway, Repo: origin.Key, member: usual.Member}
	same := origin.Has(clone.Repo) || repokey.IsRandom(clone.Repo)
	if named == "" && how.JoinCode == "" && to.Gateway != LocalGateway && (!same || clone.Left) {
		s.findTeam(ctx, origin, clone, &to)
	}
	if to.Gateway == clone.Gateway && !same && origin.Key != "" {
		to.Former = clone.Repo
	}
	hinted, err := gatewayurl.Normalize(how.HintedGateway)
	if err == nil && named == "" && clone.Gateway == "" && hinted != to.Gateway {
		command := "memo init --gateway " + hinted
		if len(s.config.Gateways[hinted].Keys) == 0 {
			command += " --invite CODE"
		}
		return to, fmt.Errorf("this repo's instructions say that its team uses %s. If you trust that, join it:\n  %s\nor keep your notes on this machine:\n  memo init --local", hinted, command)
	}
	if to.Gateway == LocalGateway && (how.Invite != "" || how.JoinCode != "") {
		return to, errors.New("a code belongs to a served gateway; name it with --gateway URL")
	}
	return to, nil
}

// findTeam looks for an account that has the repo, and then for a clone with the
// same owner, on to's gateway first. Failing both, it sets to.Doubt.
func (s *session) findTeam(ctx context.Context, origin repokey.Repo, clone home.Clone, to *Destination) {
	doubt := "it is not among your team's repos there, and you have joined no other of its owner's"
	if origin.Key == "" {
		if origin.Key = clone.Repo; !repokey.IsRandom(origin.Key) {
			to.Doubt = "it has no origin remote to show whose it is"
			return
		}
	}
	accounts := s.accounts(home.Place{Gateway: to.Gateway, Member: to.member})
	lists := make([]repoList, len(accounts))
	for i, account := range accounts {
		list, err := s.reposOf(ctx, account, account == accounts[0])
		if err == nil {
			lists[i] = list
		}
		if list.find(origin) != "" {
			to.Gateway, to.member = account.Gateway, account.Member
			return
		}
		if err != nil && account == accounts[0] {
			doubt = fmt.Sprintf("your team's repos could not be listed (%v)", err)
		}
	}
	for i, account := range accounts {
		if sibling, ok := s.sibling(account.Gateway, origin.Key, lists[i]); ok {
			to.Gateway, to.member = sibling.Gateway, sibling.Member
			return
		}
	}
	to.Doubt = doubt
}

// accounts lists first, and then every member whose key for a served gateway is saved.
func (s *session) accounts(first home.Place) []home.Place {
	all := []home.Place{first}
	for _, gatewayURL := range slices.Sorted(maps.Keys(s.config.Gateways)) {
		saved := s.config.Gateways[gatewayURL]
		for _, member := range slices.Sorted(maps.Keys(saved.Keys)) {
			if isFirst := gatewayURL == first.Gateway && member == cmp.Or(first.Member, saved.Member); !isFirst && gatewayURL != LocalGateway {
				all = append(all, home.Place{Gateway: gatewayURL, Member: member})
			}
		}
	}
	return all
}

// reposOf offers the key in the environment only to the usual gateway.
func (s *session) reposOf(ctx context.Context, account home.Place, usual bool) (repoList, error) {
	conn := s.remote(account.Gateway)
	defer conn.Close()
	if conn.Key = s.savedKey(account); usual {
		conn.Key = s.keyFor(account)
	}
	if conn.Key == "" {
		return nil, ErrNoKey
	}
	if err := s.checkCleartext(account.Gateway); err != nil {
		return nil, err
	}
	return listRepos(ctx, conn)
}

// sibling finds a joined clone on the gateway whose repo has the same host and owner.
// One that has since been erased does not count, if the account's list is to hand.
func (s *session) sibling(gatewayURL, key string, list repoList) (home.Place, bool) {
	owner := repokey.Owner(key)
	for _, dir := range slices.Sorted(maps.Keys(s.config.Clones)) {
		clone := s.config.Clones[dir]
		if _, listed := list[clone.Repo]; (listed || list == nil) && owner != "" && !clone.Left && clone.Gateway == gatewayURL && repokey.Owner(clone.Repo) == owner {
			return clone.Place, true
		}
	}
	return home.Place{}, false
}

// useEnvGateway serves a clone that init has not joined to MEMO_GATEWAY_URL. A
// shell's profile sets that for every repo, so a repo that the team lacks is added
// only by a job.
func (s *session) useEnvGateway(ctx context.Context) error {
	origin, err := s.origin(ctx)
	if err != nil {
		return err
	}
	if origin.Key == "" {
		return notJoined("this clone has no origin remote to find its workspace by; add one, or run `memo init`")
	}
	if err := s.connect(ctx); err != nil {
		return err
	}
	var list repoList
	if !s.copyOnly {
		list, err = listRepos(ctx, s.conn)
	}
	switch s.place.Repo = list.find(origin); {
	case s.copyOnly || s.isAway(err):
		if !s.useLastBinding(origin) {
			return cmp.Or[error](err, notJoined("this machine has no copy of the notes yet"))
		}
	case err != nil:
		return err
	case s.place.Repo != "":
	case s.isJob():
		s.place.Repo = origin.Key
	default:
		return notJoined(fmt.Sprintf("MEMO_GATEWAY_URL names %s, where your team does not have this repo, so nothing about it was sent; "+
			"share it with `memo init`, or keep it on this machine with `memo init --local`", s.place.Gateway))
	}
	return s.enter(ctx)
}

// useLastBinding takes the workspace that the gateway last gave the repo, if any.
func (s *session) useLastBinding(origin repokey.Repo) bool {
	for _, s.conn.Repo = range origin.Keys() {
		if last := s.lastReader().Binding; last != nil {
			s.place.Repo, s.place.Workspace = s.conn.Repo, last.Workspace
			return true
		}
		s.reader = reader{}
	}
	return false
}

// isJob tells a script from someone's own machine, where clones have joined, hooks
// have run or a harness keeps a server.
func (s *session) isJob() bool {
	return s.isSet("CI") || len(s.config.Clones) == 0 && !exists(filepath.Join(s.home, "clones")) && !s.opts.Watch
}

// notJoined is an ErrNotJoined that says more.
type notJoined string

func (e notJoined) Error() string { return string(e) }

func (notJoined) Is(target error) bool { return target == ErrNotJoined }
