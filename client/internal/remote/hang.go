package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

const (
	probeAfter   = 500 * time.Millisecond
	probeTimeout = 2 * time.Second
	slowTimeout  = 8 * time.Second
	stallTimeout = 10 * time.Second
	// A larger request may fill a slow link, and keep the probe from getting through.
	maxProbedBody = 64 << 10
)

var errHangs = errors.New("it does not answer")

// WithTimeout returns a Conn that gives up on an answer that is slow to begin, even if
// the gateway is alive. A caller with a deadline keeps half its time, to do without.
func (c Conn) WithTimeout(ctx context.Context) Conn {
	c.timeout = slowTimeout
	if deadline, ok := ctx.Deadline(); ok {
		c.timeout = min(slowTimeout, time.Until(deadline)/2)
	}
	return c
}

// watch tells a gateway that hangs from one that is busy with a long call: only
// the second answers its health check. It ends with ctx.
func (c Conn) watch(ctx context.Context, giveUp func()) {
	if c.timeout > 0 {
		timer := time.AfterFunc(c.timeout, giveUp)
		defer timer.Stop()
	}
	for wait := probeAfter; sleep(ctx, wait); wait = probeTimeout {
		if !c.alive(ctx) && ctx.Err() == nil {
			giveUp()
		}
	}
}

// alive is false only if the health check times out. A refused connection does not
// count, since a gateway that is stopping still finishes its calls.
func (c Conn) alive(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+"/healthz", http.NoBody)
	if err != nil {
		return true
	}
	if resp, err := c.client.Do(req); err == nil {
		_ = resp.Body.Close()
	}
	return ctx.Err() == nil
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// exchange sends a request and reads the whole answer.
func (c Conn) exchange(req *http.Request) (*answer, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	defer cancel(nil)
	giveUp := func() { cancel(errHangs) }
	watching, stop := context.WithCancel(ctx)
	if c.backoff != nil && req.ContentLength <= maxProbedBody {
		go c.watch(watching, giveUp)
	}
	resp, err := c.client.Do(req.WithContext(ctx))
	stop()
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	stalled := time.AfterFunc(stallTimeout, giveUp)
	defer stalled.Stop()
	body, err := io.ReadAll(io.LimitReader(progressReader{resp.Body, stalled}, maxAnswer))
	return &answer{resp.StatusCode, resp.Header, body}, err
}

// progressReader restarts a timer at each read.
type progressReader struct {
	body    io.Reader
	stalled *time.Timer
}

func (f progressReader) Read(p []byte) (int, error) {
	f.stalled.Reset(stallTimeout)
	return f.body.Read(p)
}
