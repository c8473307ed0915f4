package client

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
)

// signIn leaves the session with a working key, and its member in s.place.
func (s *session) signIn(ctx context.Context, how Joining) error {
	key := s.findKey()
	if key == "" && how.Invite == "" && s.place.Gateway != LocalGateway {
		if how.JoinCode != "" {
			return fmt.Errorf("a guest needs an account of their own on %s, and there is no key for one here. Ask its operator for\n"+
				"`memo gateway invite --account NAME`, then run:\n  memo init --gateway %[1]s --invite INVITE --join CODE", s.place.Gateway)
		}
		return s.noKey()
	}
	// Trying a write first means that no invite is spent on a key that cannot be kept.
	if err := home.Update(ctx, s.home, func(*home.Config) error { return nil }); err != nil {
		return err
	}
	if err := s.dial(ctx); err != nil {
		return err
	}
	if how.Invite != "" {
		return s.redeem(ctx, how, key != "")
	}
	s.conn.Key = key
	var me api.Me
	err := s.conn.Get(ctx, "/v1/me", &me)
	if s.embedded != nil && remote.Is(err, api.Unauthorized) {
		return s.mintLocalKey(ctx, how)
	}
	if s.place.Member = me.Member.ID; err != nil {
		return err
	}
	if how.SaveKey {
		return s.saveKey(ctx)
	}
	if s.config.Gateways[s.place.Gateway].Keys[me.Member.ID] == "" && !s.isSet("CI") {
		s.opts.Notice("the key in MEMO_API_KEY is not saved, so your harness needs that variable too; `memo init --save-key` keeps it on this machine")
	}
	return nil
}

func (s *session) memberName(ctx context.Context, how Joining) string {
	if how.Name == "" && s.repo != nil {
		how.Name = s.repo.UserName(ctx)
	}
	return cmp.Or(how.Name, s.opts.Getenv("USER"), s.opts.Getenv("USERNAME"), "anonymous")
}

func (s *session) redeem(ctx context.Context, how Joining, hasKey bool) error {
	var me api.Me
	err := s.conn.Post(ctx, "/v1/invites/redeem", api.Redeem{Code: strings.TrimSpace(how.Invite), Name: s.memberName(ctx, how)}, &me)
	switch {
	case hasKey && remote.Is(err, api.BadCode):
		return fmt.Errorf("%w\nyou already have a key for this gateway: `memo init --gateway %s` uses it", err, s.place.Gateway)
	case err != nil:
		return err
	}
	return s.adoptKey(ctx, how, me)
}

// adoptKey shows and saves a key that the gateway has just issued.
func (s *session) adoptKey(ctx context.Context, how Joining, me api.Me) error {
	if me.Key.Secret == "" {
		return fmt.Errorf("%s does not answer as a memo gateway does; check the URL", s.place.Gateway)
	}
	s.conn.Key, s.place.Member = me.Key.Secret, me.Member.ID
	if how.KeyIssued != nil {
		how.KeyIssued(me.Key.Secret)
	}
	return s.saveKey(context.WithoutCancel(ctx))
}

func (s *session) mintLocalKey(ctx context.Context, how Joining) (err error) {
	if s.conn.Key, err = s.embedded.LocalKey(ctx, s.memberName(ctx, how)); err != nil {
		return err
	}
	var me api.Me
	if err := s.conn.Get(ctx, "/v1/me", &me); err != nil {
		return err
	}
	s.place.Member = me.Member.ID
	return s.saveKey(ctx)
}

func (s *session) saveKey(ctx context.Context) error {
	return home.Update(ctx, s.home, func(config *home.Config) error {
		config.SaveKey(s.place.Gateway, s.place.Member, s.conn.Key)
		if s.place.Gateway != LocalGateway {
			config.Gateway = s.place.Gateway
		}
		return nil
	})
}
