package replica

import (
	"context"
	"encoding/json"
	"os"
	"reflect"
	"time"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/protocol"
)

const identityVersion = 1

// identity is what the gateway last said of a key in a repo. It is kept in a file, for
// work offline.
type identity struct {
	Version  int               `json:"version"`
	Account  string            `json:"account"`
	Member   api.Member        `json:"member"`
	ReadOnly bool              `json:"read_only"`
	Binding  *protocol.Binding `json:"binding"` // nil if the repo is unbound
}

// loadIdentity returns zero for a key that has not been used here.
func loadIdentity(path string) (saved identity) {
	data, _ := os.ReadFile(path)
	if json.Unmarshal(data, &saved) != nil || saved.Version != identityVersion {
		return identity{}
	}
	return saved
}

// LastBinding returns the workspace that a gateway last gave a repo, or nil. Failure is why
// the gateway has not just given one, if it was asked: its refusal is never overruled.
func LastBinding(folder home.Folder, gateway, key, repo string, failure error) *protocol.Binding {
	if failure != nil && !remote.IsTemporary(failure) {
		return nil
	}
	return loadIdentity(folder.Identity(gateway, key, repo)).Binding
}

func (r *Replica) identityFile() string {
	return r.Home.Identity(r.Place.Gateway, r.Conn.Key, r.Conn.Repo)
}

func (r *Replica) me() identity {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.identity.Version == 0 {
		r.identity = loadIdentity(r.identityFile())
	}
	return r.identity
}

func (r *Replica) setIdentity(now identity) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.identity = now
	r.identity.Version = identityVersion
}

// updateIdentity keeps what the feed's last page says of the caller.
func (r *Replica) updateIdentity(ctx context.Context, page *protocol.Changes) error {
	before := r.me()
	now := before
	if now.Member.ID != page.Member || now.Account == "" {
		me, err := remote.Me.Call(ctx, r.Conn)
		if err != nil {
			return err
		}
		now = identity{Version: identityVersion, Account: me.Account, Member: api.Member{ID: me.Member.ID, Name: me.Member.Name}, ReadOnly: me.Key.ReadOnly}
	}
	now.Binding = page.Binding
	r.setIdentity(now)
	r.Copy.Touch(time.Now())
	if !reflect.DeepEqual(before, now) {
		_ = home.CacheJSON(r.identityFile(), now) // the next process tries again
	}
	return nil
}

// offlineMember returns whose key this is, or "". It also looks in the config, so that a
// machine whose copies were deleted can go on writing.
func (r *Replica) offlineMember() string {
	if id := r.me().Member.ID; id != "" {
		return id
	}
	for id, key := range r.Settings.Gateways[r.Place.Gateway].Keys {
		if key == r.Conn.Key {
			r.setIdentity(identity{Member: api.Member{ID: id, Name: "you"}})
			return id
		}
	}
	return ""
}

// Binding is the repo's, as of the last sync. It always names this workspace, and has no
// Role if the repo has left it.
func (r *Replica) Binding() protocol.Binding {
	if last := r.me().Binding; last != nil && last.Workspace == r.Place.Workspace {
		return *last
	}
	return protocol.Binding{Workspace: r.Place.Workspace, Repo: r.Place.Repo}
}
