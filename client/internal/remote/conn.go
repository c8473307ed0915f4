// Package remote speaks the gateway's HTTP API, over the network or in process.
package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
)

// ErrUnreachable means that no gateway answered.
var ErrUnreachable = errors.New("cannot reach the gateway")

// Conn calls one gateway with one key. Copy it to change the key or the repo.
type Conn struct {
	URL  string
	Key  string
	Repo string // empty outside a repo

	client *http.Client
}

// Dial returns a connection to the gateway at a normalized URL.
func Dial(gatewayURL string) Conn {
	return newConn(gatewayURL, &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout:   dialTimeout,
		ResponseHeaderTimeout: answerTimeout,
		IdleConnTimeout:       time.Minute,
		ForceAttemptHTTP2:     true,
	})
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
	req, err := c.request(ctx, method, path, in)
	if err != nil {
		return err
	}
	resp, err := c.client.Do(req)
	if err != nil {
		return c.unreachable(ctx, err)
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	switch {
	case err != nil:
		return c.unreachable(ctx, err)
	case resp.StatusCode >= http.StatusMultipleChoices:
		return c.refusal(resp, body)
	case out != nil && json.Unmarshal(body, out) != nil:
		return fmt.Errorf("%s does not answer as a memo gateway does; check the URL", c.URL)
	}
	return nil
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

func (c Conn) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	next := "check the URL and that `memo gateway serve` is running there"
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		next = "add its certificate authority to the system's, or name it in SSL_CERT_FILE"
	}
	if cause, ok := errors.AsType[*url.Error](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%w at %s: %w; %s", ErrUnreachable, c.URL, err, next)
}

func (c Conn) refusal(resp *http.Response, body []byte) error {
	var answer api.ErrorBody
	switch {
	case json.Unmarshal(body, &answer) == nil && answer.Error != nil && answer.Error.Code != "":
		return answer.Error
	case resp.StatusCode >= http.StatusInternalServerError:
		return fmt.Errorf("%w at %s: HTTP %d; try again, or ask its operator", ErrUnreachable, c.URL, resp.StatusCode)
	case resp.StatusCode < http.StatusBadRequest:
		return fmt.Errorf("%s redirects to %q, and memo sends a key to one address only; use the gateway's own URL", c.URL, resp.Header.Get("Location"))
	case bytes.Contains(body, []byte("HTTPS")):
		return fmt.Errorf("%s expects TLS; use https:// in the URL", c.URL)
	}
	return fmt.Errorf("%s answered HTTP %d, and not as a memo gateway does; check the URL", c.URL, resp.StatusCode)
}

// Is reports whether err is the gateway's refusal with that code.
func Is(err error, code api.ErrorCode) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	return ok && refusal.Code == code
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
