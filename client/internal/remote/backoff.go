package remote

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/memo/memo/internal/home"
)

const (
	pauseVersion = 1
	firstPause   = time.Second
	longestPause = time.Minute
	longestAsked = time.Hour
	// A quicker failure, such as a refused connection, is too cheap to need a pause.
	freeFailure = 400 * time.Millisecond
)

// pause is a time during which a gateway is not called.
type pause struct {
	Version  int       `json:"version"`
	Failures int       `json:"failures"` // in a row
	Until    time.Time `json:"until"`
	Asked    bool      `json:"asked"` // by Retry-After
	Cause    string    `json:"cause"`
}

// backoff keeps the pause in a file, so that what one process learns spares the
// next. A file that cannot be read or written only costs a call.
type backoff struct {
	path string // empty to keep it in memory

	mu sync.Mutex
	pause
}

func loadBackoff(path string) *backoff {
	b := &backoff{path: path}
	data, _ := os.ReadFile(path)
	// A pause that ends too late was set by a clock that has since been put back.
	if json.Unmarshal(data, &b.pause) != nil || b.Version != pauseVersion || time.Until(b.Until) > 2*longestAsked {
		b.pause = pause{}
	}
	return b
}

func (b *backoff) remaining() (time.Duration, string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Until(b.Until), b.Cause
}

// failed starts a pause. It lasts as long as the gateway asked. Otherwise it doubles with
// each failure, and is longer after a call that wasted more time.
func (b *backoff) failed(cause string, wasted, asked time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	const perWasted = 10
	wait := min(max(firstPause<<min(max(b.Failures, 0), 10), perWasted*wasted), longestPause)
	wait -= rand.N(wait / 2)
	if asked > 0 {
		wait = min(asked, longestAsked)
		wait += rand.N(wait / 4)
	}
	b.pause = pause{pauseVersion, b.Failures + 1, time.Now().Add(wait), asked > 0, cause}
	if b.path != "" {
		_ = home.CacheJSON(b.path, b.pause)
	}
}

func (b *backoff) succeeded() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.Failures != 0 && (!b.Asked || time.Now().After(b.Until)) {
		b.pause = pause{}
		_ = os.Remove(b.path)
	}
}

// Resume ends a pause that the gateway did not ask for. It is for a caller who
// would rather wait than do without the gateway.
func (c Conn) Resume() {
	if b := c.backoff; b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !b.Asked {
			b.Until = time.Time{}
		}
	}
}

// retryAfter reads the header in either of its forms. A date counts from the
// server's own clock, if it gives that.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.Atoi(value); err == nil {
		return time.Duration(min(max(seconds, 0), int(longestAsked.Seconds()))) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(until.Sub(now), 0), longestAsked)
}
