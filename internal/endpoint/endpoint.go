// Package endpoint calls a server that the user has configured. What is sent, and
// the key, go to that server and no other.
package endpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
)

// Parse reports whether an address is an http or https URL. It has no error to
// give, since one would repeat an address that may hold a key.
func Parse(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	return u, err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// Client returns one that follows no redirect.
func Client() *http.Client {
	return &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Endpoint is a URL that takes JSON.
type Endpoint struct {
	URL string
	Key string // sent as a bearer token, if set
}

// Post sends a value as JSON. The caller closes the response's body. If the server
// gives none, the error is a [*url.Error], which repeats the URL: see [Cause].
func (e Endpoint) Post(ctx context.Context, value any) (*http.Response, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	return Client().Do(request)
}

// Cause is an error without its URL.
func Cause(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// Unreachable reports whether a call failed before the server could hear it.
func Unreachable(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial"
}
