package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// teammate joins two people to a served gateway, through a proxy that counts the
// bytes of graph that each sends.
func teammate(name string) {
	operator := sandbox.New("")
	defer operator.Remove()
	gateway := process.Serve(operator.Command("", "memo", "gateway", "serve", "--listen", "127.0.0.1:0", "--db", "gateway.db"))
	defer gateway.Stop()
	var uploaded atomic.Int64
	forward := httputil.NewSingleHostReverseProxy(must.Get(url.Parse(gateway.URL)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/facts") || strings.HasSuffix(r.URL.Path, "/snapshots") {
			uploaded.Add(r.ContentLength)
		}
		forward.ServeHTTP(w, r)
	}))
	defer proxy.Close()

	join := func() (cell string, idle bool) {
		var invite struct{ Code string }
		operator.Decode(&invite, "gateway", "invite", "--db", "gateway.db", "--account", "bench")
		box := sandbox.New(setup.Corpus(name)).Settle()
		defer box.Remove()
		out := box.Run("", "memo", "init", "--gateway", proxy.URL, "--invite", invite.Code)
		said := regexp.MustCompile(`already synced|parsed ([\d,]+) file`).FindStringSubmatch(out)
		must.Hold(said != nil, "init did not say what it parsed:\n%s", out)
		parsed, sent := cmp.Or(said[1], "0"), uploaded.Swap(0)
		return fmt.Sprintf("%s, %s files parsed, %s bytes of graph sent", box.Cost, parsed, report.Count(int(sent))), parsed == "0" && sent == 0
	}
	first, idle := join()
	must.Hold(!idle, "the first member was seen to do no work: %s", first)
	second, idle := join()
	report.Row("A teammate's first `init`, "+name, second, "the first member: "+first, "", "nothing parsed or uploaded", report.Met(idle))
}
