package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/portal"
	"github.com/memo/memo/gateway/internal/store"
)

// An Overlay has notes that the portal is to show, and that the gateway does not keep.
type Overlay interface {
	// Reader returns a current copy of the gateway that has those notes too, or nil if
	// there are none. Writes counts the portal's changes to either.
	Reader(ctx context.Context, writes int64) (*Gateway, error)
	// Change makes a patch, or with nil a deletion, if the note is the overlay's.
	Change(ctx context.Context, id string, patch *api.ItemPatch) (taken bool, err error)
}

// PortalWith is [Gateway.Portal] with an overlay.
func (g *Gateway) PortalWith(overlay Overlay) http.Handler {
	var writes atomic.Int64
	routes := http.NewServeMux()
	routes.Handle("/", g)
	routes.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		reader, err := g.readerOf(r, overlay, writes.Load())
		if err != nil {
			_, _ = g.respond(w, nil, err)
			return
		}
		reader.ServeHTTP(w, r)
	})
	change := func(w http.ResponseWriter, r *http.Request) {
		if taken, err := g.changeIn(r, overlay); taken {
			_, _ = g.respond(w, struct{}{}, err)
		} else {
			g.ServeHTTP(w, r)
		}
	}
	routes.HandleFunc("PATCH /v1/workspaces/{workspace}/items/{item}", change)
	routes.HandleFunc("DELETE /v1/workspaces/{workspace}/items/{item}", change)

	behind := g.behindPortal(routes)
	serve, signIn := behind.Serve, behind.SignIn
	behind.Serve = func(w http.ResponseWriter, r *http.Request, session string) {
		serve(w, r, session)
		if r.Method != http.MethodGet && !strings.HasSuffix(r.URL.Path, "/facts/fetch") {
			writes.Add(1)
		}
	}
	behind.SignIn = func(r *http.Request, link string) (string, error) {
		defer writes.Add(1)
		return signIn(r, link)
	}
	return portal.New(behind)
}

// signedIn asks the gateway itself, since a copy would not know of a session that has ended.
func (g *Gateway) signedIn(r *http.Request) (*store.Caller, error) {
	session, _ := r.Context().Value(sessionKey{}).(string)
	return g.store.Authenticate(r.Context(), store.Credentials{Session: session, Workspace: r.PathValue("workspace")})
}

func (g *Gateway) readerOf(r *http.Request, overlay Overlay, writes int64) (*Gateway, error) {
	if _, err := g.signedIn(r); err != nil {
		return nil, err
	}
	if reader, err := overlay.Reader(r.Context(), writes); reader != nil || err != nil {
		return reader, err
	}
	return g, nil
}

func (g *Gateway) changeIn(r *http.Request, overlay Overlay) (taken bool, err error) {
	if caller, err := g.signedIn(r); err != nil || caller.Key.ReadOnly {
		return false, nil // for the gateway to refuse
	}
	var patch *api.ItemPatch // a deletion's body is null
	body, err := r.GetBody()
	if err == nil {
		err = json.NewDecoder(body).Decode(&patch)
	}
	if err != nil {
		return true, err
	}
	return overlay.Change(r.Context(), r.PathValue("item"), patch)
}
