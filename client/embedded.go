package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/memo/memo/gateway"
)

// embeddings are the embedded gateway's. A key in the config goes only to the URL
// beside it.
func (s *session) embeddings() (e gateway.Embeddings, err error) {
	if err := s.config.Setting("embeddings", &e); err != nil {
		return e, err
	}
	if url := s.opts.Getenv("MEMO_EMBEDDINGS_URL"); url != "" && url != e.URL {
		e.URL, e.Key = url, ""
	}
	e.Model = cmp.Or(s.opts.Getenv("MEMO_EMBEDDINGS_MODEL"), e.Model)
	e.Key = cmp.Or(s.opts.Getenv("MEMO_EMBEDDINGS_KEY"), e.Key)
	return e, nil
}

// HasBacklog reports whether [Client.Drain] has work to do.
func (c *Client) HasBacklog(ctx context.Context) bool {
	if c.embedded == nil {
		return false
	}
	waiting, _ := c.embedded.HasBacklog(ctx) // Drain would fail the same way
	return waiting
}

// Drain does the embedded gateway's queued work, unless another process is at
// it. A served gateway does its own.
func (c *Client) Drain(ctx context.Context) error {
	for c.HasBacklog(ctx) { // again, for a writer who found the lock taken
		lock := flock.New(filepath.Join(c.home, "drain.lock"))
		if locked, err := lock.TryLock(); !locked {
			return err
		}
		if err := cmp.Or(c.embedded.Drain(ctx), lock.Unlock()); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) embeddedDB() string { return filepath.Join(s.home, "memo.db") }

// wayBack returns the next step after a failure of the embedded gateway's database,
// or "". The failure's words are all that the HTTP API lets through.
func (s *session) wayBack(failure string) string {
	switch {
	case strings.Contains(failure, "malformed"), strings.Contains(failure, "not a database"):
		return fmt.Sprintf("%s is damaged. Its notes are also in this machine's copies: in each repo run `memo export --offline > FILE`, "+
			"then move memo.db and its -wal and -shm files away, and in each repo run `memo init` and `memo import FILE`", s.embeddedDB())
	case strings.Contains(failure, "read-only"), strings.Contains(failure, "readonly"):
		return "make " + s.home + " and its files writable, or set MEMO_HOME to a folder that is"
	case strings.Contains(failure, "does not know this key") && s.findKey() != s.savedKey(s.place):
		return "unset MEMO_API_KEY, since this repo uses the embedded gateway"
	case strings.Contains(failure, "does not know this key"):
		return s.embeddedDB() + " was removed or replaced. Put it back, or start again from this machine's copies: " +
			"in each repo run `memo export --offline > FILE`, `memo init` and `memo import FILE`"
	case isFullDisk(failure):
		return "the disk that holds " + s.home + " may be full: make room, and try again"
	}
	return ""
}

// isFullDisk covers a quota too, which SQLite reports as it does any failed write.
func isFullDisk(failure string) bool {
	return strings.Contains(failure, "disk is full") || strings.Contains(failure, "disk I/O error") || strings.Contains(failure, "no space left")
}

// Portal returns the embedded gateway's portal, for the caller to serve on
// loopback. It is nil with a served gateway, which has its own. What is corrected or
// confirmed in it is pinned to the Client's checkout at once.
func (c *Client) Portal() http.Handler {
	if c.embedded == nil {
		return nil
	}
	portal := c.embedded.Portal()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The redirect that answers a form is not sent until this returns.
		if portal.ServeHTTP(w, r); r.Method == http.MethodPost {
			_ = c.refresh(r.Context()) // the note then waits for the next command
		}
	})
}
