package client

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/repokey"
)

// origin returns the repo behind the origin remote. Its key is empty without one.
func (s *session) origin(ctx context.Context) (repokey.Repo, error) {
	fetched, err := s.repo.Origin(ctx)
	if err != nil || fetched == "" {
		return repokey.Repo{}, err
	}
	if strings.HasPrefix(fetched, ".") {
		fetched = filepath.Join(s.repo.Root, fetched)
	}
	repo, err := repokey.Identify(s.repo.WrittenOrigin(), fetched, s.opts.Getenv)
	if err != nil {
		return repo, fmt.Errorf("the origin remote: %w; mend it with `git remote set-url origin URL`", err)
	}
	return repo, nil
}

// originSpelling stands for the origin as written, with no credential. It is empty
// without one, and takes no process or file to work out.
func (s *session) originSpelling() string {
	written := s.repo.WrittenOrigin()
	key, err := repokey.Normalize(written)
	if err != nil && written != "" {
		return home.Name(written)
	}
	return key
}

// hasOriginOf reports whether the origin is still spelled as it was at init.
func (s *session) hasOriginOf(clone home.Clone) bool {
	spelling := s.originSpelling()
	return spelling != "" && (spelling == clone.Origin || spelling == clone.Repo)
}

// repoList has an account's repos by key. Searching it here, and not on the
// gateway, tells the gateway nothing about the repo that is looked for.
type repoList map[string]listedRepo

type listedRepo struct {
	workspace string
	own       bool // the key is no alias, and the caller is no guest
}

func listRepos(ctx context.Context, conn remote.Conn) (repoList, error) {
	conn.Repo = ""
	workspaces, err := remote.List[api.Workspace](ctx, conn.Within(patience(ctx)), "/v1/workspaces")
	list := repoList{}
	for _, w := range workspaces {
		for _, alias := range w.Aliases {
			list[alias] = listedRepo{workspace: w.ID}
		}
		for _, r := range w.Repos {
			if w.Role == api.RoleMember {
				list[r.Repo] = listedRepo{workspace: w.ID, own: true}
			}
		}
	}
	return list, err
}

// find returns the key under which the list has the repo, or "".
func (l repoList) find(repo repokey.Repo) string {
	for _, key := range append([]string{repo.Key}, repo.Aliases...) {
		if _, ok := l[key]; ok {
			return key
		}
	}
	// An alias that was someone's ssh nickname may mean another host here.
	for _, key := range slices.Sorted(maps.Keys(l)) {
		if l[key].own && repo.Has(key) {
			return key
		}
	}
	return ""
}
