package gateway

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/gateway/internal/store/paging"
)

// call is one request on its way through a route.
type call struct {
	ctx      context.Context
	gateway  *Gateway
	id       string
	request  *http.Request
	response http.ResponseWriter
	route    *route        // nil until one fits
	params   url.Values    // the path's, and the query's that the route declares
	caller   *store.Caller // nil on a public route
	large    bool          // it holds a place for a large body
}

// number reads a parameter that is zero if absent.
func (c *call) number(name string) (int64, error) {
	n, err := strconv.ParseInt(cmp.Or(c.params.Get(name), "0"), 10, 64)
	if err != nil || n < 0 {
		return 0, &api.Error{Code: api.Invalid, Message: fmt.Sprintf("the parameter %q takes a whole number from 0", name)}
	}
	return n, nil
}

func (c *call) paging() (paging.Request, error) {
	limit, err := c.number("limit")
	return paging.Request{Cursor: c.params.Get("cursor"), Limit: int(min(limit, math.MaxInt32))}, err
}

// address is where a request comes from. Anyone can send X-Forwarded-For, so it
// is read from its end, and only as far as trusted proxies wrote it.
func (c *call) address() netip.Addr {
	peer, _ := netip.ParseAddrPort(c.request.RemoteAddr) // none in process
	addr := peer.Addr().Unmap()
	hops := strings.Split(strings.Join(c.request.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		earlier, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(c.gateway.proxies, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			break
		}
		addr = earlier.WithZone("").Unmap()
	}
	return addr
}

// source names an address for limits. One machine can have a whole IPv6 subnet.
func (c *call) source() string {
	const subnetBits = 64
	addr := c.address()
	return netip.PrefixFrom(addr, min(addr.BitLen(), subnetBits)).Masked().String()
}
