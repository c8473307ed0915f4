package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/internal/endpoint"
	"github.com/memo/memo/internal/textfmt"
)

const (
	defaultAttempts = 6
	longestWait     = 5 * time.Minute // a server that asks for more is out of quota
)

// Error is a server's refusal.
type Error struct {
	Status  int
	Message string

	header http.Header
}

func (e *Error) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the model's server answered %d: %s", e.Status, e.Message), ": ")
}

// errDropped marks a connection that broke before the reply was whole.
var errDropped = errors.New("the connection to the model's server broke")

type retrying struct {
	Config
	once Client
	host string
}

func (r *retrying) Complete(ctx context.Context, request *Request) (*Reply, error) {
	for attempt := 1; ; attempt++ {
		reply, err := r.attempt(ctx, request)
		if err == nil {
			return reply, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		wait, again := backoff(err, attempt)
		if !again || attempt >= cmp.Or(r.Attempts, defaultAttempts) {
			return nil, err
		}
		if wait > longestWait {
			return nil, fmt.Errorf("%w (it asks for a wait of %s)", err, wait.Round(time.Second))
		}
		if e, ok := errors.AsType[*Error](err); ok && e.Status == http.StatusTooManyRequests {
			r.Limiter.pause(wait)
		}
		if r.Waiting != nil {
			r.Waiting(err, wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (r *retrying) attempt(ctx context.Context, request *Request) (*Reply, error) {
	settle, err := r.Limiter.admit(ctx, request.Estimate()+request.MaxTokens+request.Thinking)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	start := time.Now()
	reply, err := r.once.Complete(ctx, request)
	if err != nil {
		settle(0)
		return nil, r.explain(err)
	}
	reply.Seconds = time.Since(start).Seconds()
	if reply.Usage.Prompt()+reply.Usage.Output == 0 { // some servers do not count
		reply.Usage = Usage{Input: request.Estimate(), Output: reply.size() / bytesPerToken}
	}
	reply.tokens = reply.Usage.Output
	settle(reply.Usage.Prompt() - reply.Usage.CacheRead + reply.Usage.Output)
	return reply, nil
}

// explain keeps the URL, and a key that the server echoes, out of an error.
func (r *retrying) explain(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		if r.Key != "" {
			e.Message = strings.ReplaceAll(e.Message, r.Key, "[key]")
		}
		e.Message = textfmt.Head(textfmt.OneLine(e.Message), 400)
		return e
	}
	e, ok := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the model's server at %s did not answer in time", r.host)
	case !ok:
		return err
	case endpoint.Unreachable(err):
		return fmt.Errorf("cannot reach the model's server at %s: %w", r.host, e.Err)
	}
	return fmt.Errorf("%w: %w", errDropped, e.Err)
}

// backoff says whether to try again after err, and when.
func backoff(err error, attempt int) (time.Duration, bool) {
	wait := time.Second / 2 << min(attempt-1, 6)
	wait += rand.N(wait / 4)
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return wait, errors.Is(err, errDropped) && attempt < 3
	}
	if asked, ok := retryAfter(e.header); ok {
		wait = asked
	}
	if should, err := strconv.ParseBool(e.header.Get("X-Should-Retry")); err == nil {
		return wait, should
	}
	switch e.Status {
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusServiceUnavailable, 529: // overloaded
		return wait, true
	}
	return wait, e.Status >= http.StatusInternalServerError && attempt < 3 && !e.refusesTools()
}

func retryAfter(h http.Header) (time.Duration, bool) {
	for _, text := range []string{h.Get("Retry-After-Ms") + "ms", h.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(text); err == nil {
			return max(wait, 0), true
		}
	}
	when, err := http.ParseTime(h.Get("Retry-After"))
	return max(time.Until(when), 0), err == nil
}

// refusal reads an error from a body in any of the shapes that servers use.
func refusal(status int, header http.Header, body []byte) *Error {
	return &Error{Status: status, Message: cmp.Or(errorText(body), string(body), http.StatusText(status)), header: header}
}

func errorText(body []byte) string {
	var text string
	if json.Unmarshal(body, &text) == nil {
		return text
	}
	var object struct {
		Message string          `json:"message"`
		Error   json.RawMessage `json:"error"`
	}
	if json.Unmarshal(body, &object) != nil {
		return ""
	}
	return cmp.Or(object.Message, errorText(object.Error))
}
