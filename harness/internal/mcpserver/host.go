package mcpserver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/calls"
	"github.com/memo/memo/workspace"
)

// idleLimit is how long a work tree that no agent calls from keeps its graph in memory.
const idleLimit = 10 * time.Minute

// host keeps a checkout for each work tree that agents call from.
type host struct {
	options Options
	session string // for a harness that names none
	started time.Time
	counted sync.Once // the fixed tokens
	awaited sync.Once // the session's model, since some sessions never write a transcript

	background context.Context
	stop       context.CancelFunc
	working    sync.WaitGroup

	first *checkout     // where the server was started
	clone *client.Clone // around that, or nil

	mu     sync.Mutex
	others map[string]*checkout // by root

	noticeMu sync.Mutex
	notices  []string
}

func newHost(ctx context.Context, options Options) *host {
	h := &host{options: options, started: time.Now(), session: "mcp-" + workspace.ShortID(workspace.NewID()), others: map[string]*checkout{}}
	h.background, h.stop = context.WithCancel(ctx)
	h.clone, _ = client.Locate(options.Client) // the first call reports any error
	h.options.Client.Notice, h.options.Client.Watch = h.notice, true
	if h.options.Client.Getenv == nil {
		h.options.Client.Getenv = os.Getenv
	}
	dir, _ := filepath.Abs(options.Client.Dir) // the working folder may be removed, and made again
	h.first = &checkout{host: h, dir: dir}
	if !options.NoSync {
		h.working.Go(func() {
			if _, release, err := h.client(h.background, calls.Caller{}); err == nil {
				release()
			}
		})
	}
	return h
}

// client returns the Client for the work tree that an agent is in. It must be released.
func (h *host) client(ctx context.Context, caller calls.Caller) (memo *client.Client, release func(), err error) {
	memo, release, err = h.checkout(caller).client(ctx)
	if errors.Is(err, client.ErrNotRepo) {
		err = errors.New("memo was started outside a git clone; start the harness in the repo, or set MEMO_WORKSPACE_ID and MEMO_REPO_REF")
	}
	return memo, release, err
}

// checkout also lets go of those that are gone or idle.
func (h *host) checkout(caller calls.Caller) *checkout {
	h.mu.Lock()
	defer h.mu.Unlock()
	for dir, c := range h.others {
		if !isWorkTree(dir) || time.Since(c.used) > idleLimit {
			h.working.Go(c.close)
			delete(h.others, dir)
		}
	}
	root := h.rootOf(caller)
	if root == "" || root == h.clone.Root {
		return h.first
	}
	if h.others[root] == nil {
		h.others[root] = &checkout{host: h, dir: root}
	}
	h.others[root].used = time.Now()
	return h.others[root]
}

// rootOf returns the caller's work tree. If that is unknown, gone or of another clone, the
// first one stands in, and if that is gone too, the clone's main one.
func (h *host) rootOf(caller calls.Caller) string {
	if h.clone == nil {
		return ""
	}
	roots := []string{h.clone.Root, filepath.Dir(h.clone.CommonDir)}
	if caller.Clone == h.clone.CommonDir {
		roots = slices.Insert(roots, 0, caller.Root)
	}
	if i := slices.IndexFunc(roots, isWorkTree); i >= 0 {
		return roots[i]
	}
	return ""
}

func isWorkTree(root string) bool {
	_, err := os.Lstat(filepath.Join(root, ".git"))
	return err == nil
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
	h.first.close()
	for _, c := range h.others {
		c.close()
	}
	h.working.Wait()
}
