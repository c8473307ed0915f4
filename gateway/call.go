package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/store"
)

// bytesPerObject bounds the JSON objects in a body by the limit on its size.
// Two bytes, "{}", can decode to hundreds.
const bytesPerObject = 128

// call is one request on its way through a route.
type call struct {
	ctx     context.Context
	request *http.Request
	route   *route        // nil until one fits
	params  url.Values    // the path's, and the query's that the route declares
	caller  *store.Caller // nil on a public route
}

func (c *call) decode(into any) error {
	body, err := c.readBody()
	if err != nil {
		return err
	}
	if err := json.Unmarshal(body, into); err != nil {
		cause := err.Error()
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			cause = fmt.Sprintf("%q cannot be a JSON %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
		}
		return &api.Error{Code: api.Invalid, Message: "the request's body is not valid: " + cause, Hint: "send JSON as " + describedAt}
	}
	return nil
}

func (c *call) readBody() ([]byte, error) {
	limit := c.route.maxBody
	tooLarge := &api.Error{Code: api.TooLarge, Hint: "send less in each call",
		Message: fmt.Sprintf("the request's body is over the limit of %d MiB or %d JSON objects", limit>>20, limit/bytesPerObject)}
	if c.request.ContentLength > limit {
		return nil, tooLarge
	}
	if c.request.Body == nil { // possible in process
		return nil, nil
	}
	body, err := io.ReadAll(io.LimitReader(c.request.Body, limit+1))
	switch {
	case err != nil:
		return nil, &api.Error{Code: api.Invalid, Message: "the request's body was cut short", Hint: "send it again"}
	case int64(len(body)) > limit || int64(bytes.Count(body, []byte("{"))) > limit/bytesPerObject:
		return nil, tooLarge
	}
	return body, nil
}

// number reads a parameter that is zero if absent.
func (c *call) number(name string) (int64, error) {
	n, err := strconv.ParseInt(cmp.Or(c.params.Get(name), "0"), 10, 64)
	if err != nil || n < 0 {
		return 0, &api.Error{Code: api.Invalid, Message: fmt.Sprintf("the parameter %q takes a whole number from 0", name)}
	}
	return n, nil
}

func (c *call) paging() (store.Paging, error) {
	limit, err := c.number("limit")
	return store.Paging{Cursor: c.params.Get("cursor"), Limit: int(min(limit, math.MaxInt32))}, err
}

// source names where a request comes from, for limits. One machine can have a
// whole IPv6 subnet. Forwarding headers are ignored, since anyone can send them.
func (c *call) source() string {
	const subnetBits = 64
	peer, err := netip.ParseAddrPort(c.request.RemoteAddr)
	if err != nil {
		return "local"
	}
	addr := peer.Addr().Unmap()
	return netip.PrefixFrom(addr, min(addr.BitLen(), subnetBits)).Masked().String()
}
