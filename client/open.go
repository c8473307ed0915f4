package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/gatewayurl"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/repokey"
)

// Open returns a Client for the clone that holds opts.Dir, or for the workspace
// that MEMO_WORKSPACE_ID and MEMO_REPO_REF pin.
func Open(ctx context.Context, opts Options) (*Client, error) {
	return open(opts, func(s *session, config *home.Config) error { return s.findWorkspace(ctx, config) })
}

// Connect is Open for work on an account, such as its keys and pipelines. Outside
// a joined clone it takes the gateway that [Init] would, and the Client has no
// workspace.
func Connect(ctx context.Context, opts Options) (*Client, error) {
	return open(opts, func(s *session, config *home.Config) error {
		s.insists = true
		gatewayURL, err := s.envGateway()
		if err != nil {
			return err
		}
		clone, joined := s.recorded(config)
		if joined && (gatewayURL == "" || gatewayURL == clone.Gateway) || s.opts.Getenv("MEMO_WORKSPACE_ID") != "" {
			return s.findWorkspace(ctx, config)
		}
		if s.useUsualGateway(config, gatewayURL, clone); s.place.Gateway == LocalGateway && s.findKey(config) == "" {
			return s.signIn(ctx, config, Joining{})
		}
		return s.connect(ctx, config)
	})
}

// useUsualGateway is for a session outside a joined clone. One that has left its
// workspace still knows its gateway.
func (s *session) useUsualGateway(config *home.Config, fromEnv string, clone home.Clone) {
	if s.place.Gateway = cmp.Or(fromEnv, clone.Gateway, config.Gateway, LocalGateway); s.place.Gateway == clone.Gateway {
		s.place.Member = clone.Member
	}
}

// open does what every way of making a Client shares.
func open(opts Options, setUp func(*session, *home.Config) error) (*Client, error) {
	s := &session{opts: opts.withDefaults(), noticed: map[string]bool{}}
	var err error
	if s.home, err = home.Dir(s.opts.Getenv); err != nil {
		return nil, err
	}
	config, err := home.Load(s.home)
	if err != nil {
		return nil, err
	}
	s.config = config
	if s.repo, err = gitrepo.Open(s.opts.Dir); err != nil && !errors.Is(err, gitrepo.ErrNotRepo) {
		return nil, err
	}
	if s.repo != nil && opts.Watch {
		s.repo.Watch()
	}
	c := &Client{session: s}
	if err := setUp(s, config); err != nil {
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

// recorded returns what init noted for this clone.
func (s *session) recorded(config *home.Config) (clone home.Clone, joined bool) {
	if s.repo == nil {
		return clone, false
	}
	clone, joined = config.Clones[s.repo.CommonDir]
	return clone, joined && !clone.Left
}

func (s *session) envGateway() (string, error) {
	address := s.opts.Getenv("MEMO_GATEWAY_URL")
	if address == "" {
		return "", nil
	}
	gatewayURL, err := gatewayurl.Normalize(address)
	if err != nil {
		return "", fmt.Errorf("MEMO_GATEWAY_URL: %w", err)
	}
	return gatewayURL, nil
}

func (s *session) findWorkspace(ctx context.Context, config *home.Config) error {
	gatewayURL, err := s.envGateway()
	if err != nil {
		return err
	}
	id, ref := s.opts.Getenv("MEMO_WORKSPACE_ID"), s.opts.Getenv("MEMO_REPO_REF")
	clone, joined := s.recorded(config)
	switch {
	case (id == "") != (ref == ""):
		return errors.New("MEMO_WORKSPACE_ID and MEMO_REPO_REF go together; set both, as `memo status` shows them, or neither")
	case id != "":
		err = s.usePinned(ctx, config, gatewayURL, id, ref)
	case s.opts.Workspace != "" && !joined:
		s.useUsualGateway(config, gatewayURL, clone)
		err = s.dropClone()
	case s.repo == nil:
		return notRepo(s.opts.Dir)
	case joined && (gatewayURL == "" || gatewayURL == clone.Gateway):
		err = s.useRecorded(ctx, clone)
	case gatewayURL != "":
		s.place.Gateway, s.include = gatewayURL, clone.Include
		if s.place.Repo, err = s.originKey(ctx); err == nil && s.place.Repo == "" {
			err = errors.New("this clone has no origin remote to find its workspace by; add one, or run `memo init`")
		}
	default:
		return ErrNotJoined
	}
	if err != nil {
		return err
	}
	if err := s.connect(ctx, config); err != nil {
		return err
	}
	return s.enter(ctx)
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

func (s *session) useRecorded(ctx context.Context, clone home.Clone) error {
	// Nearly always the origin is as it was, which can be seen without starting git.
	key, _ := repokey.Normalize(s.repo.WrittenOrigin())
	if key != clone.Repo {
		var err error
		if key, err = s.originKey(ctx); err != nil {
			return err
		}
	}
	if key != clone.Repo && (key != "" || !repokey.IsRandom(clone.Repo)) {
		if !s.isSameClone(ctx, clone) {
			return ErrNotJoined
		}
		s.noticeOnce(fmt.Sprintf("this clone joined as %s, and its origin has changed since; run `memo init`", clone.Repo))
	}
	s.place, s.include = clone.Place, clone.Include
	return nil
}

// isSameClone tells a changed remote from another repo in the same folder.
func (s *session) isSameClone(ctx context.Context, clone home.Clone) bool {
	if clone.Commit == "" {
		return true
	}
	_, err := s.repo.CommitTime(ctx, clone.Commit)
	return err == nil
}

// usePinned keeps the clone only if it is the pinned repo's.
func (s *session) usePinned(ctx context.Context, config *home.Config, gatewayURL, id, ref string) error {
	key, err := repokey.Normalize(ref)
	if err != nil {
		return fmt.Errorf("MEMO_REPO_REF: %w", err)
	}
	s.place = home.Place{Gateway: cmp.Or(gatewayURL, config.Gateway, LocalGateway), Workspace: id, Repo: key}
	for _, clone := range config.Clones {
		if clone.Workspace == id && (gatewayURL == "" || gatewayURL == clone.Gateway) {
			s.place.Gateway, s.place.Member = clone.Gateway, clone.Member
		}
	}
	if s.repo != nil {
		clone, _ := s.recorded(config)
		if origin, _ := s.originKey(ctx); origin == key || clone.Repo == key {
			s.include = clone.Include
			return nil
		}
	}
	return s.dropClone()
}

func (s *session) dropClone() error {
	repo := s.repo
	if s.repo = nil; repo == nil {
		return nil
	}
	return repo.Close()
}

// originKey returns the repo key of the origin remote, or "" without one.
func (s *session) originKey(ctx context.Context) (string, error) {
	origin, err := s.repo.Origin(ctx)
	if err != nil || origin == "" {
		return "", err
	}
	if strings.HasPrefix(origin, ".") {
		origin = filepath.Join(s.repo.Root, origin)
	}
	key, err := repokey.Normalize(origin)
	if err != nil {
		return "", fmt.Errorf("the origin remote: %w; mend it with `git remote set-url origin URL`", err)
	}
	return key, nil
}

// dial reaches s.place.Gateway, with no key yet.
func (s *session) dial(ctx context.Context) (err error) {
	if s.copyOnly {
		return nil
	}
	if s.place.Gateway != LocalGateway {
		s.conn = s.remote(s.place.Gateway)
		return s.checkCleartext(s.place.Gateway)
	}
	embeddings, err := s.embeddings()
	if err != nil {
		return err
	}
	if s.embedded, err = gateway.Open(ctx, gateway.Options{DB: s.embeddedDB(), Embeddings: embeddings}); err != nil {
		if next := s.wayBack(err.Error()); next != "" {
			return fmt.Errorf("%w; %s", err, next)
		}
		return err
	}
	s.conn = remote.Embed(s.embedded, s.wayBack)
	return nil
}

func (s *session) connect(ctx context.Context, config *home.Config) error {
	if s.findKey(config) == "" {
		return s.noKey()
	}
	err := s.dial(ctx)
	s.conn.Key = s.findKey(config)
	return err
}

// findKey never gives a key that was set or saved for another gateway.
func (s *session) findKey(config *home.Config) string {
	gatewayURL, _ := s.envGateway()
	if key := strings.TrimSpace(s.opts.Getenv("MEMO_API_KEY")); key != "" && (gatewayURL == "" || gatewayURL == s.place.Gateway) {
		return key
	}
	saved := config.Gateways[s.place.Gateway]
	return cmp.Or(saved.Keys[s.place.Member], saved.Keys[saved.Member])
}

func (s *session) noKey() error {
	if s.place.Gateway == LocalGateway {
		return ErrNotJoined
	}
	if normal, err := gatewayurl.Normalize(s.place.Gateway); err != nil || normal != s.place.Gateway {
		return fmt.Errorf("config.json in %s names the gateway %q, which is not as memo spells one; mend it, or run `memo init` with --gateway URL or --local", s.home, s.place.Gateway)
	}
	return fmt.Errorf("there is no key for %s; ask a teammate for `memo invite` and run `memo init --gateway %[1]s --invite CODE`, or set MEMO_API_KEY", s.place.Gateway)
}
