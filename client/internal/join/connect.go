package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/sqlite"
)

func (l *Link) connect(ctx context.Context) error {
	if l.findKey() == "" {
		return l.noKey()
	}
	err := l.dial(ctx)
	l.Conn.Key = l.findKey()
	return err
}

// dial reaches l.Place.Gateway, with no key yet.
func (l *Link) dial(ctx context.Context) (err error) {
	if l.copyOnly {
		return nil
	}
	if l.Place.Gateway != Local {
		l.Conn = l.connTo(l.Place.Gateway)
		return l.checkCleartext(l.Place.Gateway)
	}
	embeddings, err := l.embeddings()
	if err != nil {
		return err
	}
	l.Embedded, err = gateway.Open(ctx, gateway.Options{DB: l.Home.EmbeddedDB(), Embeddings: embeddings, Advise: l.embeddedFix})
	if err == nil {
		l.Conn = remote.Embed(l.Embedded)
	} else if fix := l.embeddedFix(err); fix != "" {
		return &problem.Error{Cause: err, Fix: fix}
	}
	return err
}

// embeddedFix returns the next step after a failure of the embedded gateway, or "".
func (l *Link) embeddedFix(err error) string {
	switch {
	case sqlite.IsDamaged(err):
		return l.Home.EmbeddedDB() + " is damaged. Its notes are also in this machine's copies: in each repo run `memo export --offline > FILE`, " +
			"then move memo.db and its -wal and -shm files away, and in each repo run `memo init` and `memo import FILE`"
	case errors.Is(err, gateway.ErrReadOnly), sqlite.IsReadOnly(err):
		return fmt.Sprintf("make %s and its files writable, or set MEMO_HOME to a folder that is", l.Home)
	case sqlite.IsFull(err):
		return fmt.Sprintf("the disk that holds %s may be full: make room, and try again", l.Home)
	case remote.Is(err, api.Unauthorized) && l.findKey() != l.savedKey(l.Place):
		return "unset MEMO_API_KEY, since this repo uses the embedded gateway"
	case remote.Is(err, api.Unauthorized):
		return l.Home.EmbeddedDB() + " was removed or replaced. Put it back, or start again from this machine's copies: " +
			"in each repo run `memo export --offline > FILE`, `memo init` and `memo import FILE`"
	}
	return ""
}

// Prices asks the gateway named, or else the usual one, for its terms.
func (l *Link) Prices(ctx context.Context, gatewayURL string) (*api.Terms, error) {
	named, err := l.envGateway()
	if gatewayURL != "" {
		named, err = protocol.NormalizeURL(gatewayURL)
	}
	if err != nil {
		return nil, err
	}
	clone, _ := l.recorded()
	place := l.usualPlace(named, clone)
	if place.Gateway == Local {
		return nil, problem.New("the embedded gateway is free", "name another with --gateway URL")
	}
	l.ignoreBackoff = true
	l.Conn = l.connTo(place.Gateway)
	return remote.Prices.Call(ctx, l.Conn)
}

// SendOutbox delivers what waits for any gateway, with the keys that this machine has.
func (l *Link) SendOutbox(ctx context.Context, gatewayURL string) error {
	if err := l.checkCleartext(gatewayURL); err != nil {
		return err
	}
	other := &Link{Options: l.Options, Home: l.Home, Config: l.Config, Place: home.Place{Gateway: gatewayURL}, ignoreBackoff: true}
	other.Conn = other.connTo(gatewayURL)
	defer other.Conn.Close()
	if named, _ := l.envGateway(); named == gatewayURL || l.Getenv("MEMO_API_KEY") == "" {
		other.Conn.Key = other.findKey()
	}
	r, err := other.OpenReplica(ctx)
	if err != nil {
		return err
	}
	return errors.Join(r.SendOutbox(ctx), r.Close())
}

func (l *Link) findKey() string {
	if l.Unjoined {
		return l.savedKey(l.Place)
	}
	return l.keyFor(l.Place)
}

// keyFor never gives a key that was set or saved for another gateway.
func (l *Link) keyFor(place home.Place) string {
	meantFor, _ := l.envGateway()
	if meantFor == "" && place.Gateway == Local {
		meantFor = l.Config.Gateway // a team's, on a machine that has joined one
	}
	if key := strings.TrimSpace(l.Getenv("MEMO_API_KEY")); key != "" && (meantFor == "" || meantFor == place.Gateway) {
		return key
	}
	return l.savedKey(place)
}

func (l *Link) savedKey(place home.Place) string {
	saved := l.Config.Gateways[place.Gateway]
	return cmp.Or(saved.Keys[place.Member], saved.Keys[saved.Member])
}

func (l *Link) noKey() error {
	if l.Place.Gateway == Local {
		return NotJoined()
	}
	if normal, err := protocol.NormalizeURL(l.Place.Gateway); err != nil || normal != l.Place.Gateway {
		return problem.New(fmt.Sprintf("config.json in %s names the gateway %q, which is not as memo spells one", l.Home, l.Place.Gateway),
			"mend it, or run `memo init` with --gateway URL or --local")
	}
	return problem.Wrap(fmt.Errorf("%w for %s", ErrNoKey, l.Place.Gateway),
		"ask a teammate for `memo invite` and run `memo init --gateway %s --invite CODE`, or set MEMO_API_KEY", l.Place.Gateway)
}

func (l *Link) connTo(gatewayURL string) remote.Conn {
	conn := remote.Dial(gatewayURL, l.Home.Backoff(gatewayURL))
	if l.ignoreBackoff {
		conn.Resume()
	}
	return conn
}

func (l *Link) checkCleartext(gatewayURL string) error {
	if !protocol.InTheClear(gatewayURL) || l.allowHTTP || l.Config.Gateways[gatewayURL].AllowHTTP || l.isSet("MEMO_ALLOW_HTTP") {
		return nil
	}
	return problem.New(gatewayURL+" is plain HTTP, so your key and notes would cross the network unencrypted, and nothing was sent",
		"use https://, or on a network that you trust, `memo init --allow-http` or MEMO_ALLOW_HTTP=1")
}

// embeddings returns the embedded gateway's setting. The config's key is sent only to the
// config's URL.
func (l *Link) embeddings() (e gateway.Embeddings, err error) {
	if l.Unjoined {
		return e, nil // nothing of a repo leaves the machine before init
	}
	if err := l.Config.Setting("embeddings", &e); err != nil {
		return e, err
	}
	if url := l.Getenv("MEMO_EMBEDDINGS_URL"); url != "" && url != e.URL {
		e.URL, e.Key = url, ""
	}
	e.Model = cmp.Or(l.Getenv("MEMO_EMBEDDINGS_MODEL"), e.Model)
	e.Key = cmp.Or(l.Getenv("MEMO_EMBEDDINGS_KEY"), e.Key)
	return e, nil
}
