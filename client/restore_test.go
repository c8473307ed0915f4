package client_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

// rewindable is a gateway whose file is saved and put back while it is stopped.
type rewindable struct {
	t       *testing.T
	db, url string
	gateway atomic.Pointer[gateway.Gateway]
	before  func(*http.Request) // if set, it sees each request first
}

func newRewindable(t *testing.T) *rewindable {
	r := &rewindable{t: t, db: dbtest.SQLite(t)}
	r.gateway.Store(must(gateway.Open(t.Context(), gateway.Options{DB: r.db})))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.before != nil {
			r.before(request)
		}
		r.gateway.Load().ServeHTTP(w, request)
	}))
	r.url = server.URL
	t.Cleanup(func() {
		server.Close()
		_ = r.gateway.Load().Close()
	})
	return r
}

// putBack replaces the file, unless it is given none, and returns the one that was there.
func (r *rewindable) putBack(earlier []byte) []byte {
	err := r.gateway.Load().Close()
	was := must(os.ReadFile(r.db))
	if earlier != nil {
		err = errors.Join(err, os.WriteFile(r.db, earlier, 0o600))
	}
	r.gateway.Store(must(gateway.Open(r.t.Context(), gateway.Options{DB: r.db})))
	return must(was, err)
}

func (r *rewindable) join(name string) *client.Client {
	repo := gittest.New(r.t)
	repo.Git("remote", "add", "origin", "git@example.com:acme/shop.git")
	invite := must(r.gateway.Load().Invite(r.t.Context(), "acme", api.NewCode{}))
	memo := must(client.Init(r.t.Context(), optionsIn(repo.Dir, r.t.TempDir()), client.Joining{Gateway: r.url, Invite: invite.Secret, Name: name}))
	r.t.Cleanup(func() { _ = memo.Close() })
	return memo
}

func listed(t *testing.T, memo *client.Client) map[string]workspace.Item {
	items := map[string]workspace.Item{}
	for _, r := range must(memo.List(t.Context(), client.Selection{Limit: 1000, States: workspace.States()})) {
		items[r.ID] = r.Item
	}
	return items
}

func TestNoAcknowledgedChangeIsLostHoweverTheDatabaseIsPutBack(t *testing.T) {
	for seed := range uint64(4) {
		ctx, r, random := t.Context(), newRewindable(t), rand.New(rand.NewPCG(seed, 2))
		members, reader := []*client.Client{r.join("ann"), r.join("bo")}, r.join("cy")
		saved := [][]byte{r.putBack(nil)}
		want, ids := map[string]*workspace.Item{}, [2][]string{}
		for step := range 70 {
			who, word := random.IntN(2), fmt.Sprint("step", step)
			choice, memo := random.IntN(12), members[who]
			if choice < 3 || len(ids[who]) == 0 {
				it := must(memo.Note(ctx, client.Note{Text: word})).Item
				want[it.ID], ids[who] = &it, append(ids[who], it.ID)
				continue
			}
			switch id := ids[who][random.IntN(len(ids[who]))]; choice {
			case 3:
				want[id].Text = must(memo.Update(ctx, id, client.Change{Text: &word})).Text
			case 4:
				want[id].Visibility = must(memo.Update(ctx, id, client.Change{Visibility: new(workspace.Private)})).Visibility
			case 5:
				must(memo.Delete(ctx, id))
				delete(want, id)
				ids[who] = slices.DeleteFunc(ids[who], func(other string) bool { return other == id })
			case 6, 7: // a teammate tags whichever form the gateway has, if any
				if seen, ok := listed(t, members[1-who])[id]; ok {
					must(members[1-who].Update(ctx, id, client.Change{Tags: new(append(seen.Tags, word))}))
					want[id].Tags = append(want[id].Tags, word)
				}
			case 8:
				saved = append(saved, r.putBack(nil))
			default:
				saved = append(saved, r.putBack(saved[random.IntN(len(saved))]))
			}
		}
		for _, memo := range members {
			listed(t, memo)
		}
		got := listed(t, reader)
		for who, memo := range members {
			own := listed(t, memo)
			for _, id := range ids[who] {
				it, w := own[id], want[id]
				slices.Sort(it.Tags)
				slices.Sort(w.Tags)
				_, shared := got[id]
				// A teammate cannot send a tag again once the note is private.
				if it.Text != w.Text || shared != (w.Visibility == workspace.Shared) || shared && !slices.Equal(it.Tags, w.Tags) {
					t.Errorf("seed %d: got %+v, want %+v", seed, it, w)
				}
			}
			maps.DeleteFunc(own, func(_ string, it workspace.Item) bool { return it.Visibility == workspace.Private })
			if !maps.EqualFunc(own, got, func(a, b workspace.Item) bool { return a.Revision == b.Revision && a.Text == b.Text }) {
				t.Errorf("seed %d: the copies differ:\n%v\n%v", seed, own, got)
			}
		}
		for id := range got {
			if want[id] == nil {
				t.Errorf("seed %d: %s is back", seed, id)
			}
		}
	}
}

func TestWhatWasSentAgainIsKeptUntilItIsReadBack(t *testing.T) {
	r := newRewindable(t)
	ann, bo := r.join("ann"), r.join("bo")
	earlier := r.putBack(nil)
	id := must(ann.Note(t.Context(), client.Note{Text: "Lost twice"})).ID
	r.putBack(earlier)
	var last atomic.Value
	var again atomic.Bool
	r.before = func(request *http.Request) {
		if last.Swap(request.Method) == http.MethodPost && !again.Swap(true) {
			r.putBack(earlier)
		}
	}
	listed(t, ann)
	if got := listed(t, bo); got[id].Text != "Lost twice" || !again.Load() {
		t.Errorf("a teammate reads %v", got)
	}
}
