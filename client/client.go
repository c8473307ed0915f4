// Package client is memo's Go SDK: one checkout and one gateway.
//
// [Init] joins a clone to its repo's workspace, once. After that [Open] returns a
// [Client], which writes items with [Client.Note] and reads them back, checked
// against the clone's files, with [Client.Context]. A gateway's refusal is an
// [*api.Error].
//
// While a served gateway cannot be reached, reads come from this machine's copy
// and changes wait in its outbox: see [Outbox].
//
// A private item with the tag "captured" is never sent: it is kept on this machine,
// and read with the rest, until it is shared or the setting hooks.sync is on.
package client

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
)

// LocalGateway stands for the embedded gateway wherever a URL would.
const LocalGateway = "local"

// Errors that callers may want to tell apart, with [errors.Is].
var (
	ErrNotRepo     error = gitrepo.ErrNotRepo
	ErrNotJoined         = errors.New("memo is not set up in this clone; run `memo init`")
	ErrNoKey             = errors.New("there is no key")
	ErrUnreachable error = remote.ErrUnreachable
	// ErrNotFound is also for what the caller may not know of.
	ErrNotFound error = &api.Error{Code: api.NotFound, Message: "not found"}
)

// Options say where a Client works. The zero value means here, in this process's
// environment.
type Options struct {
	Dir    string              // any folder of the clone
	Getenv func(string) string // os.Getenv if nil
	// Workspace opens that workspace instead of the clone's own, to read what a
	// repo has left behind.
	Workspace string
	// Notice is given what the user should know and that stops nothing.
	Notice func(string)
	// CarryOn answers a lens or a search from this machine's copy, with a notice,
	// when the account's balance cannot pay for it. Otherwise that is an error.
	CarryOn bool
	// Watch suits a Client that lives long. Where the system can report changes to
	// the work tree, git is then asked only about those.
	Watch bool
}

func (o Options) withDefaults() Options {
	if o.Dir == "" {
		o.Dir = "."
	}
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	return o
}

// Agent stamps what a Client writes and is served.
type Agent struct {
	Name, Model, Session string
	// Unattended marks a model rather than a person. It may not edit or delete
	// another member's item, and confirms only on the user's recorded word.
	Unattended bool
}

// Client works on one workspace from one checkout. It is safe for concurrent use.
type Client struct {
	*session
	agent Agent
}

// session is what the Clients made by As share.
type session struct {
	opts     Options
	home     string
	config   *home.Config
	repo     *gitrepo.Repo // nil with no clone
	place    home.Place    // its Workspace is empty after Connect outside one
	include  []string
	conn     remote.Conn
	embedded *gateway.Gateway
	local    *local.DB
	captures *local.Captures
	warm     warmIndex

	insists   bool // its work cannot be done offline, so it calls even a gateway that has just failed
	copyOnly  bool // it has no connection
	allowHTTP bool // for this gateway, whatever the config says

	mu      sync.Mutex
	reader  reader // as of the last refresh
	noticed map[string]bool
}

func newSession(opts Options) (s *session, err error) {
	s = &session{opts: opts.withDefaults(), noticed: map[string]bool{}}
	if s.home, err = home.Dir(s.opts.Getenv); err == nil {
		s.config, err = home.Load(s.home)
	}
	s.captures = &local.Captures{Path: filepath.Join(s.home, "captured.db"), Warn: s.noticeOnce}
	return s, err
}

// As returns a Client for an agent. It shares c's connections, and closes with c.
func (c *Client) As(agent Agent) *Client { return &Client{c.session, agent} }

// Home returns memo's folder on this machine.
func (c *Client) Home() string { return c.home }

// Close releases the Client's files, connections and processes.
func (c *Client) Close() error {
	errs := []error{c.captures.Close()}
	if c.repo != nil {
		errs = append(errs, c.repo.Close())
	}
	if c.local != nil {
		errs = append(errs, c.local.Close())
	}
	if c.embedded != nil {
		errs = append(errs, c.embedded.Close())
	} else if c.conn.URL != "" {
		c.conn.Close()
	}
	return errors.Join(errs...)
}

// noticeOnce keeps a long-lived Client from repeating itself.
func (s *session) noticeOnce(text string) {
	s.mu.Lock()
	seen := s.noticed[text]
	s.noticed[text] = true
	s.mu.Unlock()
	if !seen {
		s.opts.Notice(text)
	}
}

// Gateway returns the URL of the Client's gateway, or [LocalGateway].
func (c *Client) Gateway() string { return c.place.Gateway }

// isSet reads a variable of the environment as a switch.
func (s *session) isSet(name string) bool {
	switch strings.ToLower(strings.TrimSpace(s.opts.Getenv(name))) {
	case "", "0", "false", "no", "off":
		return false
	}
	return true
}
