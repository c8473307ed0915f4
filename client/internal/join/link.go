// Package join finds a clone's gateway and workspace, and joins a clone that has none:
// consent, signing in and paying. Its result is a [Link].
package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
)

// Local stands for the embedded gateway wherever a URL would.
const Local = "local"

// Errors that callers tell apart.
const (
	ErrNotJoined = problem.Sentinel("memo is not set up in this clone")
	ErrNoKey     = problem.Sentinel("there is no key")
)

// NotJoined is [ErrNotJoined] with its fix.
func NotJoined() error { return problem.Wrap(ErrNotJoined, "run `memo init`") }

// notJoined is an ErrNotJoined with a cause of its own.
type notJoined string

func (e notJoined) Error() string      { return string(e) }
func (notJoined) Is(target error) bool { return target == ErrNotJoined }

// Options are documented in package client.
type Options struct {
	Dir       string
	Getenv    func(string) string
	Workspace string
	Notice    func(string)
	NeedsInit func(error)
	CarryOn   bool
	Hurry     bool
	Watch     bool
}

// Link leads from a folder to a gateway and a workspace. [New] fills in what this machine
// has, and one of FindWorkspace, FindAccount and Join fills in the rest.
type Link struct {
	Options
	UserHome home.Folder // memo's folder
	Home     home.Folder // the same, or a temporary one where that cannot be written
	Config   *home.Config
	Repo     *gitrepo.Repo // nil with no clone

	Place    home.Place // its Workspace is empty for work on an account
	Include  []string
	InRepo   bool // new shared notes go to the work tree's files
	Conn     remote.Conn
	Embedded *gateway.Gateway // nil with a served gateway
	// Unjoined is set for a clone that has note files and has had no init. Its gateway is
	// the embedded one.
	Unjoined bool

	codeOnly      bool // it has no workspace, and reads only the code
	ignoreBackoff bool // its work cannot be done offline, so it calls a gateway that has just failed
	copyOnly      bool // it calls no gateway
	allowHTTP     bool // for this gateway, whatever the config says
	onClose       []func() error
	noticed       sync.Map
}

// Load reads the config, and looks for no clone.
func Load(opts Options) (l *Link, err error) {
	l = &Link{Options: opts}
	l.Dir = cmp.Or(l.Dir, ".")
	if l.Getenv == nil {
		l.Getenv = os.Getenv
	}
	if l.Notice == nil {
		l.Notice = func(string) {}
	}
	l.UserHome = home.Find(l.Getenv)
	l.Home = l.UserHome
	l.Config, err = home.Load(string(l.Home))
	return l, err
}

// New is [Load] that also opens the clone that holds opts.Dir, if there is one.
func New(opts Options) (*Link, error) {
	l, err := Load(opts)
	if err != nil {
		return nil, err
	}
	if l.Repo, err = gitrepo.Open(l.Dir); err != nil && !errors.Is(err, gitrepo.ErrNotRepo) {
		return nil, err
	}
	if l.Repo != nil && l.Watch {
		l.Repo.Watch()
	}
	return l, nil
}

// OnClose adds to what Close does.
func (l *Link) OnClose(release func() error) { l.onClose = append(l.onClose, release) }

// Close releases the clone and the gateway.
func (l *Link) Close() (err error) {
	for _, release := range l.onClose {
		defer func() { err = errors.Join(err, release()) }()
	}
	l.Conn.Close()
	if l.Repo != nil {
		err = l.Repo.Close()
	}
	if l.Embedded != nil {
		err = errors.Join(err, l.Embedded.Close())
	}
	return err
}

// OpenReplica opens what this machine has of the workspace.
func (l *Link) OpenReplica(ctx context.Context) (*replica.Replica, error) {
	var codeOf string
	if l.codeOnly {
		codeOf = l.Repo.CommonDir
	}
	return replica.Open(ctx, replica.Config{
		CodeOf: codeOf, Temporary: l.Home != l.UserHome,
		Home: l.Home, Settings: l.Config, Place: l.Place, Conn: l.Conn, CI: l.isSet("CI"), CarryOn: l.CarryOn, Hurry: l.Hurry,
		Repo: l.Repo, InRepo: l.InRepo,
		Notice: l.Notice, NoticeOnce: l.NoticeOnce, NeedsInit: l.needsInit,
	})
}

// NeedRepo fails outside a clone.
func (l *Link) NeedRepo() error {
	if l.Repo != nil {
		return nil
	}
	return notRepo(l.Dir)
}

// OpenRepo opens the clone that holds dir, for work that needs nothing of memo's folder.
func OpenRepo(dir string) (*gitrepo.Repo, error) {
	dir = cmp.Or(dir, ".")
	repo, err := gitrepo.Open(dir)
	if errors.Is(err, gitrepo.ErrNotRepo) {
		return nil, notRepo(dir)
	}
	return repo, err
}

func notRepo(dir string) error {
	absolute, _ := filepath.Abs(dir)
	return problem.Wrap(fmt.Errorf("%w: %s", gitrepo.ErrNotRepo, cmp.Or(absolute, dir)), "run memo inside a clone, or name one with -C DIR")
}

// NoticeOnce keeps a long-lived client from repeating itself.
func (l *Link) NoticeOnce(text string) {
	if _, seen := l.noticed.LoadOrStore(text, true); !seen {
		l.Notice(text)
	}
}

func (l *Link) needsInit(err error) {
	if l.NeedsInit == nil {
		l.NoticeOnce(err.Error())
	} else if _, seen := l.noticed.LoadOrStore(err.Error(), true); !seen {
		l.NeedsInit(err)
	}
}

// isSet reads a variable of the environment as a switch.
func (l *Link) isSet(name string) bool {
	switch strings.ToLower(strings.TrimSpace(l.Getenv(name))) {
	case "", "0", "false", "no", "off":
		return false
	}
	return true
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
