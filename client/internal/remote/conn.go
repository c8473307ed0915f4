// Package remote speaks the gateway's HTTP API, over the network or in process. A
// [Conn] has a method for each route, and no other package spells a path.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/gateway/api"
)

const (
	dialTimeout   = 5 * time.Second
	answerTimeout = 30 * time.Second
	callTimeout   = 5 * time.Minute
	maxAnswer     = 512 << 20

	// A call that is turned away for a moment is sent again.
	maxTries   = 3
	briefPause = time.Second
)

// Conn calls one gateway with one key. Copy it to change a field.
type Conn struct {
	URL       string
	Key       string
	Workspace string // for the routes that need one
	Repo      string // empty outside a repo

	client  *http.Client
	backoff *backoff // nil in process
	timeout time.Duration
}

// Dial returns a connection to the gateway at a normalized URL. After a call that
// hangs or is turned away, calls fail at once for a while, in every process that
// names the same pause file.
func Dial(gatewayURL, pauseFile string) Conn {
	c := newConn(gatewayURL, &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout:   dialTimeout,
		ResponseHeaderTimeout: answerTimeout,
		IdleConnTimeout:       time.Minute,
		ForceAttemptHTTP2:     true,
	})
	c.backoff = loadBackoff(pauseFile)
	return c
}

func newConn(gatewayURL string, transport http.RoundTripper) Conn {
	// A redirect could take the key to a host that did not issue it.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return Conn{URL: gatewayURL, client: &http.Client{Transport: transport, CheckRedirect: stay, Timeout: callTimeout}}
}

// Close drops idle connections.
func (c Conn) Close() {
	if c.client != nil {
		c.client.CloseIdleConnections()
	}
}

// do calls a route. Either of in and out may be nil. A refusal is an *api.Error.
func (c Conn) do(ctx context.Context, method, path string, in, out any) error {
	if c.backoff != nil {
		if wait, cause := c.backoff.remaining(); wait > 0 {
			return c.unreachable(cause, fmt.Sprintf("memo will call it again in %v", max(wait.Round(time.Second), time.Second)))
		}
	}
	for try := 1; ; try++ {
		req, err := c.request(ctx, method, path, in)
		if err != nil {
			return err
		}
		a, err := c.send(req)
		if err != nil {
			return err
		}
		asked := retryAfter(a.header)
		if a.status != http.StatusTooManyRequests || asked != briefPause || try == maxTries || c.backoff == nil {
			c.updateBackoff(a.status, asked)
			return c.decode(a, out)
		}
		if !sleep(ctx, asked+rand.N(asked/4)) {
			return ctx.Err()
		}
	}
}

// send starts a backoff if the request wastes time and gets no answer.
func (c Conn) send(req *http.Request) (*answer, error) {
	start := time.Now()
	a, err := c.exchange(req)
	if err == nil {
		return a, nil
	}
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	cause, fix := explain(err)
	if wasted := time.Since(start); c.backoff != nil && wasted > freeFailure {
		c.backoff.failed(cause, wasted, 0)
	}
	return nil, c.unreachable(cause, fix)
}

func (c Conn) updateBackoff(status int, asked time.Duration) {
	switch {
	case c.backoff == nil, c.Key == "": // limits on calls with no key must not pause those with one
	case status == http.StatusTooManyRequests, status > http.StatusInternalServerError:
		c.backoff.failed(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)), 0, asked)
	default:
		c.backoff.succeeded()
	}
}

func (c Conn) request(ctx context.Context, method, path string, in any) (*http.Request, error) {
	var body io.Reader = http.NoBody
	if in != nil {
		data, err := json.Marshal(in)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(data)
	}
	req, err := http.NewRequestWithContext(ctx, method, c.URL+path, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set(api.ProtocolHeader, strconv.Itoa(api.Protocol))
	if c.Key != "" {
		req.Header.Set("Authorization", "Bearer "+c.Key)
	}
	if c.Repo != "" {
		req.Header.Set(api.RepoHeader, url.PathEscape(c.Repo))
	}
	return req, nil
}

func call[T any](ctx context.Context, c Conn, method, path string, in any) (*T, error) {
	var out T
	if err := c.do(ctx, method, path, in, &out); err != nil {
		return nil, err
	}
	return &out, nil
}

func get[T any](ctx context.Context, c Conn, path string) (*T, error) {
	return call[T](ctx, c, http.MethodGet, path, nil)
}

func post[T any](ctx context.Context, c Conn, path string, in any) (*T, error) {
	return call[T](ctx, c, http.MethodPost, path, in)
}

// remove deletes what a collection has under a name that the user gave.
func remove[T any](ctx context.Context, c Conn, collection, name string) (*T, error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, &api.Error{Code: api.Invalid, Message: "the name is empty", Hint: "list them to find it"}
	}
	return call[T](ctx, c, http.MethodDelete, collection+"/"+url.PathEscape(name), nil)
}

// list reads every page.
func list[T any](ctx context.Context, c Conn, path string) ([]T, error) {
	all, query := []T{}, ""
	for {
		page, err := get[api.Page[T]](ctx, c, path+query)
		if err != nil {
			return nil, err
		}
		all = append(all, page.Items...)
		if page.Next == "" {
			return all, nil
		}
		query = "?cursor=" + url.QueryEscape(page.Next)
	}
}
