package join

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/repokey"
)

// origin returns the repo behind the origin remote. Its key is empty without one.
func (l *Link) origin(ctx context.Context) (repokey.Repo, error) {
	fetched, err := l.Repo.Origin(ctx)
	if err != nil || fetched == "" {
		return repokey.Repo{}, err
	}
	if strings.HasPrefix(fetched, ".") {
		fetched = filepath.Join(l.Repo.Root, fetched)
	}
	repo, err := repokey.Identify(l.Repo.WrittenOrigin(), fetched, l.Getenv)
	if err != nil {
		return repo, problem.Wrap(fmt.Errorf("the origin remote: %w", err), "mend it with `git remote set-url origin URL`")
	}
	return repo, nil
}

// originSpelling identifies the origin as written, without its credentials, or is empty.
// Unlike origin it is cheap: it starts no process and reads no file.
func (l *Link) originSpelling() string {
	written := l.Repo.WrittenOrigin()
	key, err := repokey.Normalize(written)
	if err != nil && written != "" {
		return home.Name(written)
	}
	return key
}

// hasOriginOf reports whether the origin is still spelled as it was at init.
func (l *Link) hasOriginOf(clone home.Clone) bool {
	spelling := l.originSpelling()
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
	workspaces, err := remote.Workspaces.Call(ctx, conn.WithTimeout(ctx))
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

// RepoKey returns the key of a repo, given any spelling of its remote or the path of a clone.
func (l *Link) RepoKey(ctx context.Context, spelling string) (string, error) {
	repo, err := l.identify(ctx, spelling)
	if err != nil || len(repo.Keys()) == 1 {
		return repo.Key, err
	}
	// The account may have it under another of its keys.
	list, err := listRepos(ctx, l.Conn)
	return cmp.Or(list.find(repo), repo.Key), err
}

// PipelineRepo is [Link.RepoKey] for a repo that must be the account's. The gateway is told
// nothing of any other, which is often just the one in the working folder.
func (l *Link) PipelineRepo(ctx context.Context, spelling string) (string, error) {
	repo, err := l.identify(ctx, spelling)
	if err != nil {
		return "", err
	}
	list, err := listRepos(ctx, l.Conn)
	key := list.find(repo)
	if key == "" && err == nil {
		err = &api.Error{Code: api.NotFound, Message: repo.Key + " is in none of your account's pipelines", Hint: "see them with `memo pipeline list`"}
	}
	return key, err
}

func (l *Link) identify(ctx context.Context, spelling string) (repo repokey.Repo, err error) {
	spelling = strings.TrimSpace(spelling)
	if spelling == "." && l.Place.Repo != "" {
		return repokey.Repo{Key: l.Place.Repo}, nil
	}
	dir := spelling
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(l.Dir, dir)
	}
	if spelling == "." || spelling != "" && exists(filepath.Join(dir, ".git")) {
		switch repo, err := l.repoIn(ctx, dir); {
		case repo.Key != "" || err != nil:
			return repo, err
		case spelling == ".":
			return repo, problem.New("this clone has no origin remote", "add one, or run `memo init`")
		}
	}
	if strings.HasPrefix(spelling, ".") || spelling != "" && exists(dir) {
		if spelling, err = filepath.Abs(dir); err != nil {
			return repo, err
		}
	}
	repo, err = repokey.Identify("", spelling, l.Getenv)
	if host, _, _ := strings.Cut(spelling, "/"); err == nil && host != "" && !strings.ContainsAny(host, ".:") && !repokey.IsRandom(repo.Key) {
		l.NoticeOnce(fmt.Sprintf("in %s, %q is taken for the host; a repo on GitHub is github.com/OWNER/NAME", repo.Key, host))
	}
	return repo, err
}

// repoIn has no key for a clone with no origin that has never joined.
func (l *Link) repoIn(ctx context.Context, dir string) (repo repokey.Repo, err error) {
	other, err := New(Options{Dir: dir, Getenv: l.Getenv})
	if err != nil {
		return repo, err
	}
	defer func() { _ = other.Close() }()
	if err := other.NeedRepo(); err != nil {
		return repo, err
	}
	repo, err = other.origin(ctx)
	repo.Key = cmp.Or(repo.Key, other.Config.Clones[other.Repo.CommonDir].Repo)
	return repo, err
}
