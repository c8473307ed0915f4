package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// post stands in for a gateway, to give refusals that no real one gives on demand.
type post struct {
	Courier
	refusals map[string]api.ErrorCode // by text
	taken    string
}

func newPost(t *testing.T, notes ...workspace.Item) *post {
	p := &post{refusals: map[string]api.ErrorCode{}}
	p.Courier = Courier{
		Box: Box(t.TempDir()), Conn: remote.Embed(p), Key: func(string) string { return "key" },
		Stored: func(context.Context, *Entry, []protocol.WriteResult) {}, Notice: func(string) {},
		Keep: func(context.Context, *Entry) (bool, error) { return false, nil },
	}
	for _, it := range notes {
		p.add(t, Entry{Items: []workspace.Item{it}})
	}
	return p
}

func (p *post) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodDelete {
		p.taken += "-"
		_, _ = w.Write([]byte("{}"))
		return
	}
	if r.Method == http.MethodPatch { // of a note that never came
		refuse(w, api.NotFound)
		return
	}
	var in protocol.NewItems
	_ = json.NewDecoder(r.Body).Decode(&in)
	if code, refused := p.refusals[in.Items[0].Text]; refused {
		refuse(w, code)
		return
	}
	p.taken += in.Items[0].Text
	_ = json.NewEncoder(w).Encode(protocol.Written{Results: []protocol.WriteResult{{Item: in.Items[0]}}})
}

func refuse(w http.ResponseWriter, code api.ErrorCode) {
	w.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(w).Encode(protocol.ErrorBody{Error: &api.Error{Code: code, Message: string(code)}})
}

func (p *post) add(t *testing.T, e Entry) {
	t.Helper()
	e.Operation, e.Workspace, e.Member = workspace.NewID(), "w", api.Member{ID: "m"}
	if err := p.Box.Add(t.Context(), &e); err != nil {
		t.Fatal(err)
	}
}

func (p *post) expect(t *testing.T, taken string) {
	t.Helper()
	if _, err := p.Deliver(t.Context()); err != nil || p.taken != taken {
		t.Fatalf("the gateway has %q, want %q: %v", p.taken, taken, err)
	}
}

func notes(texts string) (all []workspace.Item) {
	for _, text := range strings.Split(texts, "") {
		all = append(all, workspace.Item{ID: workspace.NewID(), Text: text})
	}
	return all
}

func TestWhatIsPutOffKeepsItsPlace(t *testing.T) {
	for _, code := range []api.ErrorCode{api.Unavailable, api.RateLimited, api.Unauthorized, api.UpgradeRequired, "of_a_later_release"} {
		p := newPost(t, notes("abcdefghijkl")...)
		p.refusals["b"] = code
		for range 2 * maxFaults {
			p.expect(t, "a")
		}
		clear(p.refusals)
		p.expect(t, "abcdefghijkl")
		p.expect(t, "abcdefghijkl")
	}
}

func TestWhatIsRefusedIsKeptAndBlocksNothing(t *testing.T) {
	p := newPost(t, notes("abc")...)
	p.refusals["a"] = api.Rebound
	p.expect(t, "bc")
	clear(p.refusals)
	p.expect(t, "bc")
	if left, _ := p.Box.Entries(); len(left) != 1 || left[0].Refusal != "rebound" || left[0].Items[0].Text != "a" {
		t.Errorf("the box has %+v", left)
	}
}

func TestAnEntryThatBreaksTheGatewayHoldsUpOnlyWhatNeedsIt(t *testing.T) {
	all := notes("abc")
	all[1].Edges = []workspace.Edge{{Kind: workspace.DependsOn, To: all[0].ID}}
	p := newPost(t, all...)
	p.refusals["a"] = api.Internal
	for range maxFaults - 1 {
		p.expect(t, "")
	}
	p.expect(t, "c")
	clear(p.refusals)
	p.expect(t, "cab")
}

func TestADeletionThatWasKilledWhilePurgingLeavesNothingBehind(t *testing.T) {
	for purged := range 1 << 3 { // each bit is an entry that it had got to
		all := notes("ab")
		doomed := &all[0]
		p := newPost(t, all[1])
		p.Notice = func(notice string) { t.Errorf("with %03b purged: %s", purged, notice) }
		for i, e := range []Entry{
			{Items: all[:1]},
			{Item: doomed.ID, Base: doomed, Patch: &api.ItemPatch{Text: new("x")}, Refusal: "conflict"},
			{Item: doomed.ID, Base: doomed, Patch: &api.ItemPatch{Text: new("y")}},
		} {
			if purged&(1<<i) == 0 {
				p.add(t, e)
			}
		}
		p.add(t, Entry{Item: doomed.ID})
		p.expect(t, "b-")
		if left, _ := p.Box.Entries(); len(left) > 0 {
			t.Errorf("with %03b purged, the box keeps %s", purged, left[0].raw)
		}
	}
}

func TestMergedSetsHaveBothSidesChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() []int { return random.Perm(6)[:random.IntN(7)] }
	for range 1000 {
		base, mine, theirs := some(), some(), some()
		merged := mergeSets(base, mine, theirs)
		for v := range 6 {
			want := slices.Contains(theirs, v)
			if slices.Contains(mine, v) != slices.Contains(base, v) {
				want = slices.Contains(mine, v)
			}
			if slices.Contains(merged, v) != want {
				t.Fatalf("from %v, %v and %v merge as %v", base, mine, theirs, merged)
			}
		}
	}
}

func TestAPurgeRemovesWhatAKilledWriteLeft(t *testing.T) {
	p := newPost(t, notes("a")...)
	left := filepath.Join(string(p.Box), ".000000000002-"+workspace.NewID()+".json.tmp123")
	if err := errors.Join(os.WriteFile(left, []byte("a text"), 0o600), p.Box.Purge(t.Context(), workspace.NewID())); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(left); err == nil {
		t.Error("it is still there")
	}
	p.expect(t, "a")
}
