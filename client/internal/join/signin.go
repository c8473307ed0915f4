package join

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
)

// signIn leaves the link with a working key, and its member in l.Place.
func (l *Link) signIn(ctx context.Context, how Request) error {
	if how.Funder != nil {
		return how.Funder.signIn(ctx, l, how)
	}
	key := l.findKey()
	if key == "" && how.Invite == "" && l.Place.Gateway != Local {
		if how.JoinCode != "" {
			return fmt.Errorf("a guest needs an account of their own on %s, and there is no key for one here. Ask its operator for\n"+
				"`memo gateway invite --account NAME`, then run:\n  memo init --gateway %[1]s --invite INVITE --join CODE", l.Place.Gateway)
		}
		return l.noKey()
	}
	if err := l.prepareSignIn(ctx); err != nil {
		return err
	}
	if how.Invite != "" {
		return l.redeem(ctx, how, key != "")
	}
	l.Conn.Key = key
	me, err := remote.Me.Call(ctx, l.Conn)
	if l.Embedded != nil && remote.Is(err, api.Unauthorized) {
		if l.Conn.Key, err = l.Embedded.LocalKey(ctx, l.memberName(ctx, how)); err != nil {
			return err
		}
		how.SaveKey = true
		me, err = remote.Me.Call(ctx, l.Conn)
	}
	if err != nil {
		return err
	}
	l.Place.Member = me.Member.ID
	if how.SaveKey {
		return l.saveKey(ctx)
	}
	if l.Config.Gateways[l.Place.Gateway].Keys[me.Member.ID] == "" && !l.isSet("CI") {
		l.Notice("the key in MEMO_API_KEY is not saved, so your harness needs that variable too; `memo init --save-key` keeps it on this machine")
	}
	return nil
}

// prepareSignIn tries a write to the config before it dials, so that no invite or payment
// is spent on a key that cannot be saved.
func (l *Link) prepareSignIn(ctx context.Context) error {
	if err := home.Update(ctx, string(l.Home), func(*home.Config) error { return nil }); err != nil {
		return err
	}
	return l.dial(ctx)
}

func (l *Link) memberName(ctx context.Context, how Request) string {
	if how.Name == "" && l.Repo != nil {
		how.Name = l.Repo.UserName(ctx)
	}
	return cmp.Or(how.Name, l.Getenv("USER"), l.Getenv("USERNAME"), "anonymous")
}

func (l *Link) redeem(ctx context.Context, how Request, hasKey bool) error {
	me, err := remote.RedeemInvite.Call(ctx, l.Conn, protocol.Redeem{Code: strings.TrimSpace(how.Invite), Name: l.memberName(ctx, how)})
	switch {
	case hasKey && remote.Is(err, api.BadCode):
		return fmt.Errorf("%w\nyou already have a key for this gateway: `memo init --gateway %s` uses it", err, l.Place.Gateway)
	case err != nil:
		return err
	}
	return l.adoptKey(ctx, how, me)
}

// adoptKey shows and saves a key that the gateway has just issued.
func (l *Link) adoptKey(ctx context.Context, how Request, me *api.Me) error {
	if me.Key.Secret == "" {
		return problem.Wrap(fmt.Errorf("%s does not answer as a memo gateway does", l.Place.Gateway), "check the URL")
	}
	l.Conn.Key, l.Place.Member = me.Key.Secret, me.Member.ID
	if how.KeyIssued != nil {
		how.KeyIssued(me.Key.Secret)
	}
	return l.saveKey(context.WithoutCancel(ctx))
}

func (l *Link) saveKey(ctx context.Context) error {
	return home.Update(ctx, string(l.Home), func(config *home.Config) error {
		config.SaveKey(l.Place.Gateway, l.Place.Member, l.Conn.Key)
		if l.Place.Gateway != Local {
			config.Gateway = l.Place.Gateway
		}
		return nil
	})
}
