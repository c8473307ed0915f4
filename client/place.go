package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/internal/gatewayurl"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/repokey"
)

func (s *session) findWorkspace(ctx context.Context) error {
	gatewayURL, err := s.envGateway()
	if err != nil {
		return err
	}
	id, ref := s.opts.Getenv("MEMO_WORKSPACE_ID"), s.opts.Getenv("MEMO_REPO_REF")
	clone, joined := s.recorded()
	switch {
	case (id == "") != (ref == ""):
		return errors.New("MEMO_WORKSPACE_ID and MEMO_REPO_REF go together; set both, as `memo status` shows them, or neither")
	case id != "":
		err = s.usePinned(ctx, gatewayURL, id, ref)
	case s.opts.Workspace != "" && !joined:
		s.useUsualGateway(gatewayURL, clone)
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
	if err := s.connect(ctx); err != nil {
		return err
	}
	return s.enter(ctx)
}

// recorded returns what init noted for this clone.
func (s *session) recorded() (clone home.Clone, joined bool) { return s.recordedIn(s.config) }

func (s *session) recordedIn(config *home.Config) (clone home.Clone, joined bool) {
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

// useUsualGateway takes the one named, or else the clone's, which it knows even after
// leaving its workspace, or else the one last joined.
func (s *session) useUsualGateway(named string, clone home.Clone) {
	if s.place.Gateway = cmp.Or(named, clone.Gateway, s.config.Gateway, LocalGateway); s.place.Gateway == clone.Gateway {
		s.place.Member = clone.Member
	}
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

// beforeItsMove finds the record of a repo with no remote whose folder has been
// renamed: nothing else leads back to its workspace.
func (s *session) beforeItsMove(ctx context.Context) home.Clone {
	for _, dir := range slices.Sorted(maps.Keys(s.config.Clones)) {
		if clone := s.config.Clones[dir]; repokey.IsRandom(clone.Repo) && clone.Commit != "" && !exists(dir) && s.isSameClone(ctx, clone) {
			s.opts.Notice("this repo was at " + filepath.Dir(dir) + ", and keeps the notes that it had there")
			return clone
		}
	}
	return home.Clone{}
}

// usePinned keeps the clone only if it is the pinned repo's.
func (s *session) usePinned(ctx context.Context, gatewayURL, id, ref string) error {
	key, err := repokey.Normalize(ref)
	if err != nil {
		return fmt.Errorf("MEMO_REPO_REF: %w", err)
	}
	s.place = home.Place{Gateway: cmp.Or(gatewayURL, s.config.Gateway, LocalGateway), Workspace: id, Repo: key}
	for _, clone := range s.config.Clones {
		if clone.Workspace == id && (gatewayURL == "" || gatewayURL == clone.Gateway) {
			s.place.Gateway, s.place.Member = clone.Gateway, clone.Member
		}
	}
	if s.repo != nil {
		clone, _ := s.recorded()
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
