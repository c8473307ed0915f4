package gateway

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// The Prometheus client would add a millisecond to the start of every hook, so
// its text format is written here.

var bucketSeconds = [...]float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30}

// meter keeps a gateway's metrics.
type meter struct {
	inFlight, workFailures atomic.Int64

	mu     sync.Mutex
	routes map[string]*routeMeter
}

type routeMeter struct {
	statuses map[int]int
	buckets  [len(bucketSeconds)]int // each with all below it
	count    int
	seconds  float64
}

func (m *meter) observe(route string, status int, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.routes[route]
	if r == nil {
		r = &routeMeter{statuses: map[int]int{}}
		m.routes[route] = r
	}
	r.statuses[status]++
	r.count, r.seconds = r.count+1, r.seconds+took.Seconds()
	for i, bound := range bucketSeconds {
		if took.Seconds() <= bound {
			r.buckets[i]++
		}
	}
}

// exposition is a page in Prometheus's text format.
type exposition struct{ bytes.Buffer }

func (e *exposition) family(name, kind, help string) {
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

func (e *exposition) single(name, kind, help string, value any) {
	e.family(name, kind, help)
	fmt.Fprintln(e, name, value)
}

func (m *meter) writeRequests(e *exposition) {
	const total, duration = "memo_requests_total", "memo_request_duration_seconds"
	m.mu.Lock()
	defer m.mu.Unlock()
	names := slices.Sorted(maps.Keys(m.routes))
	e.family(total, "counter", "Requests answered.")
	for _, name := range names {
		for _, status := range slices.Sorted(maps.Keys(m.routes[name].statuses)) {
			fmt.Fprintf(e, "%s{route=%q,status=\"%d\"} %d\n", total, name, status, m.routes[name].statuses[status])
		}
	}
	e.family(duration, "histogram", "Time from a request's headers to the end of its answer.")
	for _, name := range names {
		r := m.routes[name]
		for i, bound := range bucketSeconds {
			fmt.Fprintf(e, "%s_bucket{route=%q,le=\"%g\"} %d\n", duration, name, bound, r.buckets[i])
		}
		fmt.Fprintf(e, "%s_bucket{route=%q,le=\"+Inf\"} %d\n", duration, name, r.count)
		fmt.Fprintf(e, "%s_sum{route=%q} %g\n%[1]s_count{route=%[2]q} %[4]d\n", duration, name, r.seconds, r.count)
	}
}

// Metrics returns a handler for Prometheus to scrape. It asks for no key, so it
// belongs on a port of its own. It tells nothing of any account.
func (g *Gateway) Metrics() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var e exposition
		g.meter.writeRequests(&e)
		e.single("memo_requests_in_flight", "gauge", "Requests under way.", g.meter.inFlight.Load())
		e.single("memo_large_bodies_in_flight", "gauge", "Large uploads under way.", len(g.large))
		e.single("memo_background_failures_total", "counter", "Rounds of background work that failed.", g.meter.workFailures.Load())
		load := g.store.Load()
		e.single("memo_db_transactions", "gauge", "Transactions that are running, or waiting for a connection or a lock.", load.Transactions)
		e.single("memo_db_queued_writes", "gauge", "Writes in line behind another of this gateway.", load.Queued)
		samples := []metrics.Sample{{Name: "/sched/goroutines:goroutines"}, {Name: "/memory/classes/total:bytes"}}
		metrics.Read(samples)
		e.single("go_goroutines", "gauge", "Goroutines that exist.", samples[0].Value.Uint64())
		e.single("go_memstats_sys_bytes", "gauge", "Memory that the Go runtime has mapped.", samples[1].Value.Uint64())
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = e.WriteTo(w) // a scraper that has gone cannot be told
	})
}
