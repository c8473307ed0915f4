package gateway_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
)

func (w *world) migrateAhead() {
	w.t.Helper()
	statement := "PRAGMA user_version = 1000"
	if w.onPostgres() {
		statement = "UPDATE memo_schema SET version = 1000"
	}
	must(w.sql().Exec(statement))(w.t)
}

func TestAGatewayThatCannotServeIsAliveButNotReady(t *testing.T) {
	for cause, spoil := range map[string]func(*world){
		"stopping":        (*world).Retire,
		"newer memo":      (*world).migrateAhead,
		"does not answer": func(w *world) { _ = w.Close() },
	} {
		u := newWorld(t).nobody()
		u.do("GET /readyz", nil)
		spoil(u.world)
		mentions(t, u.refused(api.Unavailable, "GET /readyz", nil), cause)
		u.do("GET /healthz", nil)
	}
}

func TestARequestHasOneIDInItsAnswerAndTheLog(t *testing.T) {
	ann, _ := team(t)
	for sent, kept := range map[string]bool{"": false, "from-a-proxy-1": true, ann.key: false, "a b": false, strings.Repeat("a", 65): false} {
		r := ann.request("GET W", nil)
		r.Header.Set(protocol.RequestHeader, sent)
		id := ann.serve(r).Header().Get(protocol.RequestHeader)
		equal(t, "whether "+sent+" is kept", id == sent, kept)
		mentions(t, ann.log.String(), "request_id="+id+` route="GET /v1/workspaces/{workspace}" status=200`)
	}
}

func TestMetricsCountRequestsByRoute(t *testing.T) {
	ann, _ := team(t)
	ann.do("GET W", nil)
	ann.do("GET W", nil)
	ann.at("another").refused(api.NoWorkspace, "GET W", nil)
	ann.refused(api.NotFound, "GET /typed/by/a/user", nil)
	page := httptest.NewRecorder()
	ann.Metrics().ServeHTTP(page, ann.request("GET /metrics", nil))
	for _, line := range []string{
		`memo_requests_total{route="GET /v1/workspaces/{workspace}",status="200"} 2`,
		`memo_requests_total{route="GET /v1/workspaces/{workspace}",status="404"} 1`,
		`memo_requests_total{route="none",status="404"} 1`,
		`memo_request_duration_seconds_bucket{route="GET /v1/workspaces/{workspace}",le="30"} 3`,
		`memo_request_duration_seconds_count{route="GET /v1/workspaces/{workspace}"} 3`,
		`memo_requests_in_flight 0`, `memo_db_transactions 0`, `memo_db_queued_writes 0`,
	} {
		mentions(t, page.Body.String(), "\n"+line+"\n")
	}
}

func TestGatewaysDoQueuedWorkOnce(t *testing.T) {
	var calls atomic.Int32
	model := standInModel(new(atomic.Bool))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		time.Sleep(50 * time.Millisecond) // long enough for the others to see the same queue
		model(w, r)
	}))
	defer server.Close()
	options := gateway.Options{DB: dbtest.New(t), Embeddings: gateway.Embeddings{URL: server.URL, Model: "m"}}
	gateways := []*world{openWith(t, options), openWith(t, options), openWith(t, options)}
	ann := gateways[0].member("acme", "ann").in(shop)
	for i := range 3 {
		ann.note(fmt.Sprint("car ", i))
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for _, g := range gateways {
		running.Go(func() { g.Work(ctx) })
	}
	for deadline := time.Now().Add(time.Minute); must(ann.HasBacklog(ctx))(t) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	stop()
	running.Wait()
	equal(t, "calls to the model", calls.Load(), 1)
}

func TestAGatewayOnAReadOnlyPostgreSQLIsNotReady(t *testing.T) {
	ann := openWorld(t, dbtest.Postgres(t)).member("acme", "ann").in(shop)
	ann.world = openWorld(t, ann.db+"&default_transaction_read_only=on")
	mentions(t, ann.refused(api.Unavailable, "GET /readyz", nil), "read-only")
	mentions(t, ann.refused(api.Unavailable, "POST W/items", batch(item("refused"))), "read-only")
	ann.do("GET W", nil)
}

func TestAGatewayThatWaitsForAnotherWriterIsReady(t *testing.T) {
	w := openWorld(t, dbtest.SQLite(t))
	writing := must(w.sql().Begin())(t)
	defer func() { _ = writing.Rollback() }()
	must(writing.Exec(`UPDATE identity SET id = id`))(t)
	w.nobody().do("GET /readyz", nil)
}
