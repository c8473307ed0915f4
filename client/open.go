package client

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/internal/home"
)

// Open returns a Client for the clone that holds opts.Dir, or for the workspace
// that MEMO_WORKSPACE_ID and MEMO_REPO_REF pin.
func Open(ctx context.Context, opts Options) (*Client, error) {
	return open(opts, func(s *session) error { return s.findWorkspace(ctx) })
}

// Connect is Open for work on an account, such as its keys and pipelines. Outside
// a joined clone it takes the gateway last joined, and the Client has no
// workspace.
func Connect(ctx context.Context, opts Options) (*Client, error) {
	return open(opts, func(s *session) error {
		s.insists = true
		gatewayURL, err := s.envGateway()
		if err != nil {
			return err
		}
		clone, joined := s.recorded()
		if joined && (gatewayURL == "" || gatewayURL == clone.Gateway) || s.opts.Getenv("MEMO_WORKSPACE_ID") != "" {
			return s.findWorkspace(ctx)
		}
		if s.useUsualGateway(gatewayURL, clone); s.place.Gateway == LocalGateway && s.findKey() == "" {
			return s.signIn(ctx, Joining{})
		}
		return s.connect(ctx)
	})
}

// open does what every way of making a Client shares.
func open(opts Options, setUp func(*session) error) (*Client, error) {
	s, err := newSession(opts)
	if err != nil {
		return nil, err
	}
	if s.repo, err = gitrepo.Open(s.opts.Dir); err != nil && !errors.Is(err, gitrepo.ErrNotRepo) {
		return nil, err
	}
	if s.repo != nil && opts.Watch {
		s.repo.Watch()
	}
	c := &Client{session: s}
	if err := setUp(s); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func notRepo(dir string) error {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return fmt.Errorf("%w: %s; run memo inside a clone, or name one with -C DIR", ErrNotRepo, dir)
}

// enter settles on a workspace, and opens this machine's copy of it.
func (s *session) enter(ctx context.Context) error {
	s.conn.Repo = s.place.Repo
	if s.opts.Workspace != "" && s.opts.Workspace != s.place.Workspace {
		s.place.Workspace, s.conn.Repo = s.opts.Workspace, ""
	}
	if s.place.Workspace == "" {
		binding, err := s.findBinding(ctx)
		if err != nil {
			return err
		}
		s.place.Workspace, s.place.Repo = binding.Workspace, binding.Repo
	}
	if id := s.place.Workspace; url.PathEscape(id) != id || strings.Trim(id, ".") == "" {
		return fmt.Errorf("%q is not a workspace's id; `memo workspace list` shows them", id)
	}
	return s.openLocal(ctx)
}

func (s *session) openLocal(ctx context.Context) (err error) {
	name := home.Name(s.place.Gateway, s.place.Workspace) + ".db"
	s.local, err = local.Open(ctx, filepath.Join(s.home, "copies", name))
	return s.brokenCopy(err)
}
