package gateway

import (
	"context"
	"net/url"
	"reflect"
	"strings"

	"github.com/memo/memo/gateway/internal/body"
	"github.com/memo/memo/gateway/internal/openapi"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/gateway/internal/store/paging"
)

// route is one row of the table that both dispatches and describes the API.
type route struct {
	openapi.Operation
	access access
	limits body.Limits
	serve  func(*call) (any, error)
}

// bare makes a route without a body. Its spec is a method, a path in which W
// stands for a workspace's, and the query's parameters: "GET W/items?cursor&limit".
func bare[Out any](spec string, level access, summary string, serve func(*call) (Out, error)) *route {
	method, target, _ := strings.Cut(spec, " ")
	path, query, _ := strings.Cut(target, "?")
	if rest, ok := strings.CutPrefix(path, "W"); ok {
		path = "/v1/workspaces/{workspace}" + rest
	}
	return &route{
		Operation: openapi.Operation{Method: method, Path: path, Query: query, Summary: summary, Public: level == public, Response: reflect.TypeFor[Out]()},
		access:    level,
		limits:    body.Limits{Bytes: body.Small},
		serve:     func(c *call) (any, error) { return serve(c) },
	}
}

// withBody makes a route that takes JSON.
func withBody[In, Out any](spec string, level access, summary string, serve func(*call, In) (Out, error)) *route {
	r := bare(spec, level, summary, func(c *call) (out Out, err error) {
		var in In
		done, err := c.gateway.bodies.Decode(c.response, c.request, c.route.limits, &in)
		defer done()
		if err != nil {
			return out, err
		}
		return serve(c, in)
	})
	r.Request = reflect.TypeFor[In]()
	return r
}

// post makes a route that hands its body to the store.
func post[In, Out any](path string, level access, summary string, do func(context.Context, *store.Caller, In) (Out, error)) *route {
	return withBody("POST "+path, level, summary, func(c *call, in In) (Out, error) { return do(c.ctx, c.caller, in) })
}

// get makes a route that needs only its caller.
func get[Out any](path string, level access, summary string, do func(context.Context, *store.Caller) (Out, error)) *route {
	return bare("GET "+path, level, summary, func(c *call) (Out, error) { return do(c.ctx, c.caller) })
}

// paged makes a route for a list.
func paged[Out any](path string, level access, summary string, do func(context.Context, *store.Caller, paging.Request) (Out, error)) *route {
	return bare("GET "+path+"?cursor&limit", level, summary, func(c *call) (Out, error) { return do(c.ctx, c.caller, c.page) })
}

// named makes a route about the one thing that its spec's last parameter names.
func named[Out any](spec string, level access, summary string, do func(context.Context, *store.Caller, string) (Out, error)) *route {
	name := strings.TrimSuffix(spec[strings.LastIndexAny(spec, "{?")+1:], "}")
	return bare(spec, level, summary, func(c *call) (Out, error) { return do(c.ctx, c.caller, c.params.Get(name)) })
}

// bulk raises the limit on the route's body.
func (r *route) bulk() *route {
	r.limits.Bytes = body.Bulk
	return r
}

// batchOf limits the entries of each of the body's own lists, before they are decoded.
func (r *route) batchOf(entries int) *route {
	r.limits.Batch = entries
	return r
}

// match returns the parameters of an escaped path, if it is this route's.
func (r *route) match(path string) (params url.Values, ok bool) {
	if strings.Count(path, "/") != strings.Count(r.Path, "/") {
		return nil, false
	}
	for want := range strings.SplitSeq(r.Path, "/") {
		var segment string
		segment, path, _ = strings.Cut(path, "/")
		if !strings.HasPrefix(want, "{") {
			if segment != want {
				return nil, false
			}
			continue
		}
		value, err := url.PathUnescape(segment)
		if err != nil || value == "" {
			return nil, false
		}
		if params == nil {
			params = url.Values{}
		}
		params.Set(strings.Trim(want, "{}"), value)
	}
	return params, true
}
