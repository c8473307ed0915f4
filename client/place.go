package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/memo/memo/client/internal/gitrepo"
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
	case joined && (gatewayURL == "" || gatewayURL == clone.Gateway || clone.Gateway == LocalGateway && !s.isSet("CI")):
		err = s.useRecorded(ctx, clone)
	case gatewayURL != "":
		s.place.Gateway, s.include = gatewayURL, clone.Include
		return s.useEnvGateway(ctx)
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

func (s *session) useUsualGateway(named string, clone home.Clone) {
	s.place = s.usualPlace(named, clone)
}

// usualPlace has the gateway named, or else the clone's, which it knows even after
// leaving its workspace, or else the one last joined.
func (s *session) usualPlace(named string, clone home.Clone) home.Place {
	place := home.Place{Gateway: cmp.Or(named, clone.Gateway, s.config.Gateway, LocalGateway)}
	if place.Gateway == clone.Gateway {
		place.Member = clone.Member
	} else if clone.Former != nil && place.Gateway == clone.Former.Gateway {
		place.Member = clone.Former.Member
	}
	return place
}

func (s *session) useRecorded(ctx context.Context, clone home.Clone) error {
	s.place, s.include = clone.Place, clone.Include
	if s.hasOriginOf(clone) {
		return nil
	}
	origin, err := s.origin(ctx)
	unchanged := origin.Key == "" && repokey.IsRandom(clone.Repo)
	if err != nil || origin.Has(clone.Repo) || unchanged && clone.Gateway == LocalGateway {
		return err
	}
	same, err := s.isSameClone(ctx, clone)
	changed := fmt.Sprintf("this clone joined as %s, and its origin has changed since", clone.Repo)
	switch owner := repokey.Owner(origin.Key); {
	case err != nil:
		return err
	case !same:
		return ErrNotJoined
	case unchanged:
	case clone.Gateway != LocalGateway && !repokey.IsRandom(clone.Repo) && (owner == "" || owner != repokey.Owner(clone.Repo)):
		return notJoined(changed + " and may not be the team's, so nothing was sent; run `memo init`")
	default:
		s.noticeOnce(changed + "; run `memo init`")
	}
	return nil
}

// isSameClone tells a changed remote from another repo in the same folder.
func (s *session) isSameClone(ctx context.Context, clone home.Clone) (bool, error) {
	if clone.Commit == "" {
		return true, nil
	}
	_, err := s.repo.CommitTime(ctx, clone.Commit)
	if errors.Is(err, gitrepo.ErrMissing) {
		return false, nil
	}
	return err == nil, err
}

// beforeItsMove finds the record of a repo with no remote whose folder has been
// renamed: nothing else leads back to its workspace.
func (s *session) beforeItsMove(ctx context.Context) home.Clone {
	for _, dir := range slices.Sorted(maps.Keys(s.config.Clones)) {
		clone := s.config.Clones[dir]
		if !repokey.IsRandom(clone.Repo) || clone.Commit == "" || exists(dir) {
			continue
		}
		if same, _ := s.isSameClone(ctx, clone); same {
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
	if s.repo == nil || !s.isCloneOf(ctx, key) {
		return s.dropClone()
	}
	clone, _ := s.recorded()
	s.include = clone.Include
	return nil
}

func (s *session) isCloneOf(ctx context.Context, key string) bool {
	if clone, _ := s.recorded(); clone.Repo == key || s.originSpelling() == key {
		return true
	}
	origin, _ := s.origin(ctx)
	return origin.Has(key)
}

// isCovered reports whether init or the environment gives the clone a workspace.
func (s *session) isCovered() bool {
	if s.opts.Getenv("MEMO_WORKSPACE_ID") != "" {
		key, err := repokey.Normalize(s.opts.Getenv("MEMO_REPO_REF"))
		return err != nil || s.isCloneOf(context.Background(), key) // Open names what is wrong
	}
	clone, joined := s.recorded()
	return joined || !clone.Left && s.opts.Getenv("MEMO_GATEWAY_URL") != ""
}

func (s *session) dropClone() error {
	repo := s.repo
	if s.repo = nil; repo == nil {
		return nil
	}
	return repo.Close()
}
