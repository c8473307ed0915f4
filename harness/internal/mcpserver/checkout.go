package mcpserver

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/home"
)

// A checkout keeps a Client for one work tree, and its graph in step with HEAD.
type checkout struct {
	host *host
	dir  string
	used time.Time // guarded by the host
	// codeOnly marks the checkout that answers for the code where memo is not set up.
	codeOnly bool

	mu      sync.Mutex
	memo    *client.Client
	users   *sync.WaitGroup // of memo
	stamps  [3]time.Time
	synced  string // the last HEAD that a sync was started for
	syncing bool
	code    *checkout
}

// forCode returns the work tree's checkout that needs no workspace.
func (c *checkout) forCode() *checkout {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.code == nil {
		c.code = &checkout{host: c.host, dir: c.dir, codeOnly: true}
	}
	return c.code
}

// client opens a new Client whenever the config has changed, so that a `memo init` takes
// effect without a restart of the harness. The caller must release it.
func (c *checkout) client(ctx context.Context) (memo *client.Client, release func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if changed := c.restamp(); changed || c.memo == nil {
		c.retire()
		options := c.host.options.Client
		options.Dir = c.dir
		open := client.Open
		if c.codeOnly {
			open = client.OpenCode
		}
		if c.memo, err = open(ctx, options); err != nil {
			return nil, nil, err
		}
		c.users, c.synced = new(sync.WaitGroup), ""
		c.restamp() // now that the clone is known
	}
	c.syncIfMoved()
	c.users.Add(1)
	return c.memo, c.users.Done, nil
}

// retire frees the Client's graph and watches once its last user is done.
func (c *checkout) retire() {
	if memo, users := c.memo, c.users; memo != nil {
		c.host.working.Go(func() {
			users.Wait()
			_ = memo.Close()
		})
	}
	c.memo = nil
}

func (c *checkout) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retire()
	if c.code != nil {
		c.code.close()
	}
}

// restamp reports whether the Client is out of date. It watches git's config too, since a
// new origin may not be the team's, and a linked work tree's .git file, which is gone or
// new if that work tree is.
func (c *checkout) restamp() (changed bool) {
	dir, _ := home.Dir(c.host.options.Client.Getenv) // Open names a failure
	now := [3]time.Time{modTime(home.Folder(dir).Config())}
	if c.memo != nil && c.memo.Clone() != nil {
		now[1] = modTime(filepath.Join(c.memo.Clone().CommonDir, "config"))
		now[2] = modTime(filepath.Join(c.memo.Clone().Root, ".git"))
	}
	before := c.stamps
	c.stamps = now
	return now != before
}

// modTime is zero for what is not a regular file.
func modTime(path string) time.Time {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info.ModTime()
	}
	return time.Time{}
}

// syncIfMoved never holds up a call: reads are right before any sync, and a
// failed one is tried again when HEAD next moves.
func (c *checkout) syncIfMoved() {
	memo, users, head := c.memo, c.users, c.memo.Head()
	if c.host.options.NoSync || c.syncing || head == c.synced {
		return
	}
	c.synced, c.syncing = head, true
	users.Add(1)
	c.host.working.Go(func() {
		defer users.Done()
		_, _ = memo.Sync(c.host.background, nil)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.syncing = false
	})
}
