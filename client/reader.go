package client

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
)

const readerVersion = 1

// reader is what the gateway last said of a key in a repo. It is kept in a file, for
// work offline.
type reader struct {
	Version  int          `json:"version"`
	Account  string       `json:"account"`
	Member   api.Member   `json:"member"`
	ReadOnly bool         `json:"read_only"`
	Binding  *api.Binding `json:"binding"` // nil if the repo is unbound
}

func (s *session) readerFile() string {
	return filepath.Join(s.home, "copies", home.Name(s.place.Gateway, s.conn.Key, s.conn.Repo)+".reader.json")
}

// lastReader is zero for a key that has not been used here.
func (s *session) lastReader() reader {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reader.Version == 0 {
		data, _ := os.ReadFile(s.readerFile())
		if json.Unmarshal(data, &s.reader) != nil || s.reader.Version != readerVersion {
			s.reader = reader{}
		}
	}
	return s.reader
}

// learn keeps what the feed's last page says of the caller.
func (s *session) learn(ctx context.Context, page *api.Changes) error {
	before := s.lastReader()
	now := before
	if now.Member.ID != page.Member || now.Account == "" {
		var me api.Me
		if err := s.conn.Get(ctx, "/v1/me", &me); err != nil {
			return err
		}
		now = reader{Version: readerVersion, Account: me.Account, Member: api.Member{ID: me.Member.ID, Name: me.Member.Name}, ReadOnly: me.Key.ReadOnly}
	}
	now.Binding = page.Binding
	s.mu.Lock()
	s.reader = now
	s.mu.Unlock()
	s.local.Touch(time.Now())
	if !reflect.DeepEqual(before, now) {
		_ = home.CacheJSON(s.readerFile(), now) // the next process tries again
	}
	return nil
}

// caller returns the member's id and the repo's binding, as of the last refresh.
// The binding always names this Client's workspace.
func (s *session) caller() (member string, binding api.Binding) {
	who := s.lastReader()
	if who.Binding != nil && who.Binding.Workspace == s.place.Workspace {
		return who.Member.ID, *who.Binding
	}
	return who.Member.ID, api.Binding{Workspace: s.place.Workspace, Repo: s.place.Repo}
}

// findBinding is for a clone that init has not recorded.
func (s *session) findBinding(ctx context.Context) (binding api.Binding, err error) {
	if err = s.conn.Within(patience(ctx)).Post(ctx, "/v1/bindings", api.Bind{Repo: s.place.Repo}, &binding); !remote.Away(err) {
		return binding, err
	}
	if last := s.lastReader().Binding; last != nil {
		return *last, nil
	}
	return binding, err
}
