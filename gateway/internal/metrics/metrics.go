// Package metrics counts a gateway's work, and writes it in Prometheus's text format.
// Prometheus's own client would add a millisecond to the start of every hook.
package metrics

import (
	"bytes"
	"fmt"
	"maps"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

var bucketSeconds = [...]float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30}

// Meter keeps a gateway's metrics. The zero value is ready.
type Meter struct {
	InFlight, WorkFailures atomic.Int64

	mu     sync.Mutex
	routes map[string]*routeMeter
}

type routeMeter struct {
	statuses map[int]int
	buckets  [len(bucketSeconds)]int // each with all below it
	count    int
	seconds  float64
}

// Observe counts a request that was answered.
func (m *Meter) Observe(route string, status int, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.routes == nil {
		m.routes = map[string]*routeMeter{}
	}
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

// Page is a page in Prometheus's text format.
type Page struct{ bytes.Buffer }

func (p *Page) family(name, kind, help string) {
	fmt.Fprintf(p, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}

// Gauge writes a figure of the moment.
func (p *Page) Gauge(name, help string, value any) { p.single(name, "gauge", help, value) }

func (p *Page) single(name, kind, help string, value any) {
	p.family(name, kind, help)
	fmt.Fprintln(p, name, value)
}

func (m *Meter) writeRequests(p *Page) {
	const total, duration = "memo_requests_total", "memo_request_duration_seconds"
	m.mu.Lock()
	defer m.mu.Unlock()
	names := slices.Sorted(maps.Keys(m.routes))
	p.family(total, "counter", "Requests answered.")
	for _, name := range names {
		for _, status := range slices.Sorted(maps.Keys(m.routes[name].statuses)) {
			fmt.Fprintf(p, "%s{route=%q,status=\"%d\"} %d\n", total, name, status, m.routes[name].statuses[status])
		}
	}
	p.family(duration, "histogram", "Time from a request's headers to the end of its answer.")
	for _, name := range names {
		r := m.routes[name]
		for i, bound := range bucketSeconds {
			fmt.Fprintf(p, "%s_bucket{route=%q,le=\"%g\"} %d\n", duration, name, bound, r.buckets[i])
		}
		fmt.Fprintf(p, "%s_bucket{route=%q,le=\"+Inf\"} %d\n", duration, name, r.count)
		fmt.Fprintf(p, "%s_sum{route=%q} %g\n%[1]s_count{route=%[2]q} %[4]d\n", duration, name, r.seconds, r.count)
	}
}

// Page returns the meter's figures and the Go runtime's.
func (m *Meter) Page() *Page {
	p := &Page{}
	m.writeRequests(p)
	p.Gauge("memo_requests_in_flight", "Requests under way.", m.InFlight.Load())
	p.single("memo_background_failures_total", "counter", "Rounds of background work that failed.", m.WorkFailures.Load())
	samples := []metrics.Sample{{Name: "/sched/goroutines:goroutines"}, {Name: "/memory/classes/total:bytes"}}
	metrics.Read(samples)
	p.Gauge("go_goroutines", "Goroutines that exist.", samples[0].Value.Uint64())
	p.Gauge("go_memstats_sys_bytes", "Memory that the Go runtime has mapped.", samples[1].Value.Uint64())
	return p
}
