package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/memo/memo/internal/repokey"
)

// RepoKey returns the key of a repo, given any spelling of its remote or the path
// of a clone. "." is the Client's own.
func (c *Client) RepoKey(ctx context.Context, spelling string) (string, error) {
	repo, err := c.identify(ctx, spelling)
	if err != nil || len(repo.Keys()) == 1 {
		return repo.Key, err
	}
	// The account may have it under another of its keys.
	list, err := listRepos(ctx, c.conn)
	return cmp.Or(list.find(repo), repo.Key), err
}

func (c *Client) identify(ctx context.Context, spelling string) (repo repokey.Repo, err error) {
	if spelling = strings.TrimSpace(spelling); spelling == "." && c.place.Repo != "" {
		return repokey.Repo{Key: c.place.Repo}, nil
	}
	dir := spelling
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(c.opts.Dir, dir)
	}
	if spelling == "." || spelling != "" && exists(filepath.Join(dir, ".git")) {
		switch repo, err := c.repoIn(ctx, dir); {
		case repo.Key != "" || err != nil:
			return repo, err
		case spelling == ".":
			return repo, errors.New("this clone has no origin remote; add one, or run `memo init`")
		}
	}
	if strings.HasPrefix(spelling, ".") || spelling != "" && exists(dir) {
		if spelling, err = filepath.Abs(dir); err != nil {
			return repo, err
		}
	}
	repo, err = repokey.Identify("", spelling, c.opts.Getenv)
	if host, _, _ := strings.Cut(spelling, "/"); err == nil && host != "" && !strings.ContainsAny(host, ".:") && !repokey.IsRandom(repo.Key) {
		c.noticeOnce(fmt.Sprintf("in %s, %q is taken for the host; a repo on GitHub is github.com/OWNER/NAME", repo.Key, host))
	}
	return repo, err
}

// repoIn has no key for a clone with no origin that has never joined.
func (s *session) repoIn(ctx context.Context, dir string) (repo repokey.Repo, err error) {
	other, err := open(Options{Dir: dir, Getenv: s.opts.Getenv}, func(s *session) (err error) {
		if s.repo == nil {
			return notRepo(dir)
		}
		if repo, err = s.origin(ctx); repo.Key == "" {
			repo.Key = s.config.Clones[s.repo.CommonDir].Repo
		}
		return err
	})
	if err != nil {
		return repo, err
	}
	return repo, other.Close()
}
