package remote

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"
)

func TestPausesDoubleWithJitterUpToALimit(t *testing.T) {
	b, seen := loadBackoff(""), map[time.Duration]bool{}
	for failures := range 20 {
		start := time.Now()
		b.failed("down", 0, 0)
		most := min(firstPause<<failures, longestPause)
		if b.Until.Before(start.Add(most/2)) || time.Until(b.Until) > most {
			t.Errorf("after %d failures the pause is %v", failures+1, b.Until.Sub(start))
		}
		seen[b.Until.Sub(start).Round(10*time.Millisecond)] = true
	}
	if len(seen) < 15 {
		t.Errorf("only %d pauses differ", len(seen))
	}
	b.succeeded()
	if wait, _ := b.remaining(); wait > 0 || b.Failures != 0 {
		t.Errorf("a success leaves %+v", b.pause)
	}
}

func TestRetryAfterIsReadInBothForms(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"30": 30 * time.Second, "Sun, 06 Nov 1994 08:51:37 GMT": 2 * time.Minute, "99999999999": longestAsked, "-1": 0, "soon": 0, "": 0,
	} {
		if got := retryAfter(http.Header{"Retry-After": {value}, "Date": {"Sun, 06 Nov 1994 08:49:37 GMT"}}); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}

func dialTo(t *testing.T, handler http.HandlerFunc) Conn {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	conn := Dial(server.URL, filepath.Join(t.TempDir(), "pause"))
	conn.Key = "key"
	return conn
}

func TestACallThatIsTurnedAwayBrieflyIsSentAgain(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	conn := dialTo(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && calls.Add(1) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = w.Write([]byte("{}"))
	})
	start := time.Now()
	if err := conn.do(t.Context(), http.MethodPost, "/", "body", nil); err != nil || calls.Load() != 2 || time.Since(start) < time.Second {
		t.Errorf("%d calls in %v: %v", calls.Load(), time.Since(start), err)
	}
}

func TestALongCallToALiveGatewayIsNoHang(t *testing.T) {
	t.Parallel()
	conn := dialTo(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthz" {
			sleep(r.Context(), probeAfter+probeTimeout+time.Second/2)
		}
		_, _ = w.Write([]byte("{}"))
	})
	if err := conn.do(t.Context(), http.MethodGet, "/long", nil, nil); err != nil {
		t.Error(err)
	}
	conn.timeout = time.Millisecond
	if err := conn.do(t.Context(), http.MethodGet, "/long", nil, nil); !errors.Is(err, ErrUnreachable) {
		t.Errorf("an impatient call got %v", err)
	}
}
