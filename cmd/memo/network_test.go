package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
)

// network stands between a script and its gateway, whose address it keeps.
type network struct {
	mode  atomic.Value
	calls atomic.Int64
}

func (n *network) to(gateway http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthz" {
			n.calls.Add(1)
		}
		mode, _ := n.mode.Load().(string)
		switch status, err := strconv.Atoi(mode); {
		case err == nil:
			w.Header().Set("Retry-After", "600")
			w.WriteHeader(status)
		case mode == "hung":
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		case mode == "lossy" && r.Method != http.MethodGet:
			gateway.ServeHTTP(httptest.NewRecorder(), r)
			fallthrough
		case mode == "down":
			panic(http.ErrAbortHandler)
		default:
			gateway.ServeHTTP(w, r)
		}
	})
}

func scriptNetwork(ts *testscript.TestScript, _ bool, args []string) {
	n := &ts.Value(servedKey{}).(*served).network
	n.mode.Store(args[0])
	if calls := strconv.FormatInt(n.calls.Swap(0), 10); len(args) > 1 && calls != args[1] {
		ts.Fatalf("there were %s calls", calls)
	}
}
