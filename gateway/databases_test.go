package gateway_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func TestBothDatabasesGiveTheSameRanks(t *testing.T) {
	words := strings.Fields("cart Total retry cache queue Zebra émile token refund price _tax ledger order stock")
	var ranks [2][]string
	for i, db := range []string{dbtest.SQLite(t), dbtest.Postgres(t)} {
		random := rand.New(rand.NewPCG(1, 2))
		phrase := func(n int) (text string) {
			for range n {
				text += words[random.IntN(len(words))] + " "
			}
			return text
		}
		ann := openWorld(t, db).member("acme", "ann").in(shop)
		items := make([]workspace.Item, 600)
		for n := range items {
			items[n] = workspace.Item{ID: fmt.Sprintf("%032x", random.Uint64()), Text: phrase(1 + n%9), Type: workspace.Types()[n%6]}
			items[n].Session, items[n].Time, items[n].Proof = fmt.Sprint(n/7), time.Unix(1_760_000_000+random.Int64N(1e6), 0), *proof(filePath(n % 20))
			if n%10 == 0 {
				private(&items[n])
			}
		}
		ann.write(items...)
		ann.do("DELETE W/items/"+items[3].ID, nil)
		for n := range 20 {
			hits := call[protocol.Hits](ann, "POST W/search", protocol.Search{Query: phrase(2), Near: map[string]float64{filePath(n): 1}}).Hits
			hits = append(hits, call[protocol.Candidates](ann, "POST W/candidates", protocol.Gather{Task: phrase(3), Matches: 20, Standing: 5, Recent: 5}).Hits...)
			ranks[i] = append(ranks[i], each(hits, func(h protocol.Hit) string { return fmt.Sprint(h.Item.ID, h.Score) })...)
		}
	}
	equal(t, "PostgreSQL's ranks", ranks[1], ranks[0])
	equal(t, "hits to compare", len(ranks[0]) > 1000, true)
}

func TestTheFeedSkipsNothingWhileTwoGatewaysWrite(t *testing.T) {
	const writers, notes = 6, 10
	ann, _ := team(t)
	gateways := []*world{ann.world, openWorld(t, ann.db)}
	var running sync.WaitGroup
	for w := range writers {
		running.Go(func() {
			for n := range notes {
				// Batches of different sizes would finish out of order.
				items := make([]workspace.Item, 1+w*3)
				for i := range items {
					items[i] = item(fmt.Sprint("note ", w, n, i))
				}
				if response := gateways[w%2].serve(ann.request("POST W/items", batch(items...))); response.Code != http.StatusOK {
					t.Error(response.Body)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { running.Wait(); close(done) }()
	seen, feed := 0, protocol.Changes{}
	for last := false; !last; {
		select {
		case <-done:
			last = true
		default:
		}
		feed = call[protocol.Changes](ann, fmt.Sprintf("GET W/changes?after=%d&epoch=%s", feed.Seq, feed.Epoch), nil)
		seen += len(feed.Changes)
	}
	equal(t, "changes seen", seen, call[api.Workspace](ann, "GET W", nil).Items)
	equal(t, "found by search", len(call[protocol.Hits](ann, "POST W/search", protocol.Search{Query: "note", Limit: 1000}).Hits), seen)
}

func TestBytesThatPostgreSQLCannotHoldFindNothing(t *testing.T) {
	ann, _ := team(t)
	for _, name := range []string{"%00", "%ff"} {
		ann.at(name).refused(api.NoWorkspace, "GET W", nil)
		ann.refused(api.NotFound, "GET /v1/bundles/"+name, nil)
	}
	equal(t, "missing facts", ann.missing("a\x00b"), []string{"a\x00b"})
}

func TestALostConnectionIsAPassingFailure(t *testing.T) {
	name := "memo_" + workspace.NewID()
	ann := openWorld(t, dbtest.Postgres(t)+"&application_name="+name).member("acme", "ann").in(shop)
	_, err := ann.sql().Exec(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = $1 AND pid <> pg_backend_pid()`, name)
	if err != nil {
		t.Fatal(err)
	}
	// The pool finds out by itself about a connection that had been idle for a second.
	if response := ann.send("GET W", nil); response.Code != http.StatusOK {
		wantRetry(t, response, api.Unavailable)
	}
	ann.note("the next call works")
}

func wantRetry(t *testing.T, response *httptest.ResponseRecorder, code api.ErrorCode) {
	t.Helper()
	equal(t, "code", errorCode(t, response), code)
	seconds := decode[protocol.ErrorBody](t, response).Error.RetryAfter
	equal(t, "Retry-After", response.Header().Get("Retry-After"), fmt.Sprint(max(seconds, 1)))
}
