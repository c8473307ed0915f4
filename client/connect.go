package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/gatewayurl"
	"github.com/memo/memo/internal/home"
)

func (s *session) connect(ctx context.Context) error {
	if s.findKey() == "" {
		return s.noKey()
	}
	err := s.dial(ctx)
	s.conn.Key = s.findKey()
	return err
}

// dial reaches s.place.Gateway, with no key yet.
func (s *session) dial(ctx context.Context) (err error) {
	if s.copyOnly {
		return nil
	}
	if s.place.Gateway != LocalGateway {
		s.conn = s.remote(s.place.Gateway)
		return s.checkCleartext(s.place.Gateway)
	}
	embeddings, err := s.embeddings()
	if err != nil {
		return err
	}
	if s.embedded, err = gateway.Open(ctx, gateway.Options{DB: s.embeddedDB(), Embeddings: embeddings}); err != nil {
		if next := s.wayBack(err.Error()); next != "" {
			return fmt.Errorf("%w; %s", err, next)
		}
		return err
	}
	s.conn = remote.Embed(s.embedded, s.wayBack)
	return nil
}

func (s *session) findKey() string { return s.keyFor(s.place) }

// keyFor never gives a key that was set or saved for another gateway.
func (s *session) keyFor(place home.Place) string {
	meantFor, _ := s.envGateway()
	if meantFor == "" && place.Gateway == LocalGateway {
		meantFor = s.config.Gateway // a team's, on a machine that has joined one
	}
	if key := strings.TrimSpace(s.opts.Getenv("MEMO_API_KEY")); key != "" && (meantFor == "" || meantFor == place.Gateway) {
		return key
	}
	return s.savedKey(place)
}

func (s *session) savedKey(place home.Place) string {
	saved := s.config.Gateways[place.Gateway]
	return cmp.Or(saved.Keys[place.Member], saved.Keys[saved.Member])
}

func (s *session) noKey() error {
	if s.place.Gateway == LocalGateway {
		return ErrNotJoined
	}
	if normal, err := gatewayurl.Normalize(s.place.Gateway); err != nil || normal != s.place.Gateway {
		return fmt.Errorf("config.json in %s names the gateway %q, which is not as memo spells one; mend it, or run `memo init` with --gateway URL or --local", s.home, s.place.Gateway)
	}
	return fmt.Errorf("%w for %s; ask a teammate for `memo invite` and run `memo init --gateway %[2]s --invite CODE`, or set MEMO_API_KEY", ErrNoKey, s.place.Gateway)
}

func (s *session) remote(gatewayURL string) remote.Conn {
	conn := remote.Dial(gatewayURL, filepath.Join(s.home, "copies", home.Name(gatewayURL)+".pause.json"))
	if s.insists {
		conn.Resume()
	}
	return conn
}

func (s *session) checkCleartext(gatewayURL string) error {
	if !gatewayurl.InTheClear(gatewayURL) || s.allowHTTP || s.config.Gateways[gatewayURL].AllowHTTP || s.isSet("MEMO_ALLOW_HTTP") {
		return nil
	}
	return fmt.Errorf("%s is plain HTTP, so your key and notes would cross the network unencrypted, and nothing was sent; "+
		"use https://, or on a network that you trust, `memo init --allow-http` or MEMO_ALLOW_HTTP=1", gatewayURL)
}

// path returns a route of the workspace.
func (s *session) path(route string) string { return "/v1/workspaces/" + s.place.Workspace + route }

func call[T any](ctx context.Context, conn remote.Conn, method, route string, in any) (*T, error) {
	var out T
	if err := conn.Do(ctx, method, route, in, &out); err != nil {
		return nil, err
	}
	return &out, nil
}

// remove deletes what a collection has under a name that the user gave.
func remove[T any](ctx context.Context, conn remote.Conn, collection, name string) (*T, error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, &api.Error{Code: api.Invalid, Message: "the name is empty", Hint: "list them to find it"}
	}
	return call[T](ctx, conn, http.MethodDelete, collection+"/"+url.PathEscape(name), nil)
}
