package mcpserver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/workspace"
)

// host keeps a Client for the server's life, and its graph in step with HEAD.
type host struct {
	options Options
	session string // for a harness that names none
	started time.Time
	counted sync.Once // the tools' definitions, as injected
	awaited sync.Once // the session's model, since some sessions never write a transcript

	background context.Context
	stop       context.CancelFunc
	working    sync.WaitGroup

	mu          sync.Mutex
	memo        *client.Client
	configTimes [2]time.Time
	synced      string // the last HEAD that a sync was started for
	syncing     bool

	noticeMu sync.Mutex
	notices  []string
}

func newHost(ctx context.Context, options Options) *host {
	h := &host{options: options, started: time.Now(), session: "mcp-" + workspace.ShortID(workspace.NewID())}
	h.background, h.stop = context.WithCancel(ctx)
	h.options.Client.Notice, h.options.Client.Watch = h.notice, true
	if h.options.Client.Getenv == nil {
		h.options.Client.Getenv = os.Getenv
	}
	if !options.NoSync {
		h.working.Go(func() { _, _ = h.client(h.background) }) // the first call reports any error
	}
	return h
}

// client opens a new Client whenever the config has changed, so that a `memo
// init` takes effect without a restart of the harness.
func (h *host) client(ctx context.Context) (*client.Client, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if changed := h.configChanged(); changed || h.memo == nil {
		if h.memo != nil {
			h.retire(h.memo)
		}
		var err error
		if h.memo, err = client.Open(ctx, h.options.Client); errors.Is(err, client.ErrNotRepo) {
			return nil, errors.New("memo was started outside a git clone; start the harness in the repo, or set MEMO_WORKSPACE_ID and MEMO_REPO_REF")
		} else if err != nil {
			return nil, err
		}
		h.synced = ""
		h.configChanged() // now that the clone is known
	}
	h.syncIfMoved()
	return h.memo, nil
}

// retire frees a Client's graph and watches once no call can still be using it.
func (h *host) retire(memo *client.Client) {
	const longestCall = 10 * time.Minute
	h.working.Go(func() {
		select {
		case <-time.After(longestCall):
		case <-h.background.Done():
		}
		_ = memo.Close()
	})
}

// configChanged watches git's config too, since a new origin may not be the team's.
func (h *host) configChanged() bool {
	dir, _ := home.Dir(h.options.Client.Getenv) // Open names a failure
	now := [2]time.Time{modTime(home.Folder(dir).Config())}
	if h.memo != nil && h.memo.Clone() != nil {
		now[1] = modTime(filepath.Join(h.memo.Clone().CommonDir, "config"))
	}
	before := h.configTimes
	h.configTimes = now
	return now != before
}

func modTime(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// syncIfMoved never holds up a call: reads are right before any sync, and a
// failed one is tried again when HEAD next moves.
func (h *host) syncIfMoved() {
	memo, head := h.memo, h.memo.Head()
	if h.options.NoSync || h.syncing || head == h.synced {
		return
	}
	h.synced, h.syncing = head, true
	h.working.Go(func() {
		_, _ = memo.Sync(h.background, nil)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.syncing = false
	})
}

func (h *host) notice(text string) {
	h.noticeMu.Lock()
	defer h.noticeMu.Unlock()
	h.notices = append(h.notices, "Tell the user: "+text+".\n")
}

func (h *host) takeNotices() string {
	h.noticeMu.Lock()
	defer h.noticeMu.Unlock()
	text := strings.Join(h.notices, "")
	h.notices = nil
	return text
}

func (h *host) close() {
	h.stop()
	h.working.Wait()
	if h.memo != nil {
		_ = h.memo.Close()
	}
}
