package join

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/repokey"
)

// Destination is the gateway that a clone would join.
type Destination struct {
	Gateway string // a URL, or "local"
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

// Destination says where [Link.Join] would take the clone.
func (l *Link) Destination(ctx context.Context, how Request) (Destination, error) {
	origin, clone, err := l.beginJoining(ctx, how)
	if err != nil {
		return Destination{}, err
	}
	return l.destination(ctx, origin, clone, how)
}

// chooseGateway leaves a repo on this machine unless it is known to be the team's,
// or the user says so.
func (l *Link) chooseGateway(ctx context.Context, origin repokey.Repo, clone home.Clone, how Request) error {
	to, err := l.destination(ctx, origin, clone, how)
	agreed := to.Doubt == ""
	if err == nil && !agreed && how.Share != nil {
		agreed, err = how.Share(to)
	}
	switch {
	case err != nil:
		return err
	case agreed:
		l.Place.Gateway, l.Place.Member = to.Gateway, to.member
	case how.Invite != "" || how.Funder != nil:
		return problem.New("this would share the repo with "+to.Gateway+", though "+to.Doubt, "if you mean that, add --gateway "+to.Gateway)
	default:
		l.Notice(to.Advice())
		l.Place.Gateway = Local
	}
	return nil
}

func (l *Link) destination(ctx context.Context, origin repokey.Repo, clone home.Clone, how Request) (to Destination, err error) {
	named := how.Gateway
	if named == "" {
		named, err = l.envGateway()
	} else if named != Local {
		named, err = protocol.NormalizeURL(named)
	}
	if err != nil {
		return to, err
	}
	usual := l.usualPlace(named, clone)
	to = Destination{Gateway: usual.Gateway, Repo: origin.Key, member: usual.Member}
	same := origin.Has(clone.Repo) || repokey.IsRandom(clone.Repo)
	if named == "" && how.JoinCode == "" && to.Gateway != Local && (!same || clone.Left) {
		l.findTeam(ctx, origin, clone, &to)
	}
	if to.Gateway == clone.Gateway && !same && origin.Key != "" {
		to.Former = clone.Repo
	}
	hinted, err := protocol.NormalizeURL(how.HintedGateway)
	if err == nil && named == "" && clone.Gateway == "" && hinted != to.Gateway {
		command := "memo init --gateway " + hinted
		if len(l.Config.Gateways[hinted].Keys) == 0 {
			command += " --invite CODE"
		}
		return to, fmt.Errorf("this repo's instructions say that its team uses %s. If you trust that, join it:\n  %s\nor keep your notes on this machine:\n  memo init --local", hinted, command)
	}
	if to.Gateway == Local && (how.Invite != "" || how.JoinCode != "") {
		return to, problem.New("a code belongs to a served gateway", "name it with --gateway URL")
	}
	return to, nil
}

// findTeam looks for an account that has the repo, and then for a joined clone with the
// same owner. It tries to.Gateway first, and sets to.Doubt if it finds neither.
func (l *Link) findTeam(ctx context.Context, origin repokey.Repo, clone home.Clone, to *Destination) {
	doubt := "it is not among your team's repos there, and you have joined no other of its owner's"
	if origin.Key == "" {
		origin.Key = clone.Repo
		if !repokey.IsRandom(origin.Key) {
			to.Doubt = "it has no origin remote to show whose it is"
			return
		}
	}
	accounts := l.accounts(home.Place{Gateway: to.Gateway, Member: to.member})
	lists := make([]repoList, len(accounts))
	for i, account := range accounts {
		list, err := l.reposOf(ctx, account, account == accounts[0])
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
		if sibling, ok := l.sibling(account.Gateway, origin.Key, lists[i]); ok {
			to.Gateway, to.member = sibling.Gateway, sibling.Member
			return
		}
	}
	to.Doubt = doubt
}

// accounts lists first, and then every member whose key for a served gateway is saved.
func (l *Link) accounts(first home.Place) []home.Place {
	all := []home.Place{first}
	for _, gatewayURL := range slices.Sorted(maps.Keys(l.Config.Gateways)) {
		saved := l.Config.Gateways[gatewayURL]
		for _, member := range slices.Sorted(maps.Keys(saved.Keys)) {
			if isFirst := gatewayURL == first.Gateway && member == cmp.Or(first.Member, saved.Member); !isFirst && gatewayURL != Local {
				all = append(all, home.Place{Gateway: gatewayURL, Member: member})
			}
		}
	}
	return all
}

// reposOf offers the key in the environment only to the usual gateway.
func (l *Link) reposOf(ctx context.Context, account home.Place, usual bool) (repoList, error) {
	conn := l.connTo(account.Gateway)
	defer conn.Close()
	conn.Key = l.savedKey(account)
	if usual {
		conn.Key = l.keyFor(account)
	}
	if conn.Key == "" {
		return nil, ErrNoKey
	}
	if err := l.checkCleartext(account.Gateway); err != nil {
		return nil, err
	}
	return listRepos(ctx, conn)
}

// sibling finds a joined clone on the gateway whose repo has the same host and owner.
// Given the account's list, it skips a repo that is no longer on it.
func (l *Link) sibling(gatewayURL, key string, list repoList) (home.Place, bool) {
	owner := repokey.Owner(key)
	for _, dir := range slices.Sorted(maps.Keys(l.Config.Clones)) {
		clone := l.Config.Clones[dir]
		if _, listed := list[clone.Repo]; (listed || list == nil) && owner != "" && !clone.Left && clone.Gateway == gatewayURL && repokey.Owner(clone.Repo) == owner {
			return clone.Place, true
		}
	}
	return home.Place{}, false
}
