// Package remote speaks the gateway's HTTP API, over the network or in process.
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

// Conn calls one gateway with one key. Copy it to change the key or the repo.
type Conn struct {
	URL  string
	Key  string
	Repo string // empty outside a repo

	client   *http.Client
	backoff  *backoff // nil in process
	patience time.Duration
	advise   func(failure string) string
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
func (c Conn) Close() { c.client.CloseIdleConnections() }

// Get calls a route that takes no body.
func (c Conn) Get(ctx context.Context, path string, out any) error {
	return c.Do(ctx, http.MethodGet, path, nil, out)
}

// Post sends in, and decodes the answer into out.
func (c Conn) Post(ctx context.Context, path string, in, out any) error {
	return c.Do(ctx, http.MethodPost, path, in, out)
}

// Do calls a route. Either of in and out may be nil. A refusal is an *api.Error.
func (c Conn) Do(ctx context.Context, method, path string, in, out any) error {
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
		start := time.Now()
		a, err := c.exchange(req)
		if err != nil {
			return c.lost(ctx, err, time.Since(start))
		}
		asked := retryAfter(a.header)
		if a.status != http.StatusTooManyRequests || asked != briefPause || try == maxTries || c.backoff == nil {
			c.heard(a.status, asked)
			return c.decode(a, out)
		}
		if !sleep(ctx, asked+rand.N(asked/4)) {
			return ctx.Err()
		}
	}
}

func (c Conn) lost(ctx context.Context, err error, wasted time.Duration) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	cause, next := explain(err)
	if c.backoff != nil && wasted > freeFailure {
		c.backoff.failed(cause, wasted, 0)
	}
	return c.unreachable(cause, next)
}

func (c Conn) heard(status int, asked time.Duration) {
	switch {
	case c.backoff == nil, c.Key == "": // a limit on guessing codes is not one on the key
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

// List reads every page of a list.
func List[T any](ctx context.Context, c Conn, path string) ([]T, error) {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	all, query := []T{}, ""
	for {
		var page api.Page[T]
		if err := c.Get(ctx, path+query, &page); err != nil {
			return nil, err
		}
		if all = append(all, page.Items...); page.Next == "" {
			return all, nil
		}
		query = separator + "cursor=" + url.QueryEscape(page.Next)
	}
}
