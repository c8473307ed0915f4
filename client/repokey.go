package client

import (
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
	if spelling = strings.TrimSpace(spelling); spelling == "." && c.place.Repo != "" {
		return c.place.Repo, nil
	}
	dir := spelling
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(c.opts.Dir, dir)
	}
	if spelling == "." || spelling != "" && exists(filepath.Join(dir, ".git")) {
		key, err := c.cloneKey(ctx, dir)
		switch {
		case key != "" || err != nil:
			return key, err
		case spelling == ".":
			return "", errors.New("this clone has no origin remote; add one, or run `memo init`")
		}
	}
	if strings.HasPrefix(spelling, ".") || spelling != "" && exists(dir) {
		var err error
		if spelling, err = filepath.Abs(dir); err != nil {
			return "", err
		}
	}
	key, err := repokey.Normalize(spelling)
	if host, _, _ := strings.Cut(spelling, "/"); err == nil && host != "" && !strings.ContainsAny(host, ".:") && !repokey.IsRandom(key) {
		c.noticeOnce(fmt.Sprintf("in %s, %q is taken for the host; a repo on GitHub is github.com/OWNER/NAME", key, host))
	}
	return key, err
}

// cloneKey is empty for a clone with no origin that has never joined.
func (s *session) cloneKey(ctx context.Context, dir string) (key string, err error) {
	other, err := open(Options{Dir: dir, Getenv: s.opts.Getenv}, func(s *session) (err error) {
		if s.repo == nil {
			return notRepo(dir)
		}
		if key, err = s.originKey(ctx); key == "" {
			key = s.config.Clones[s.repo.CommonDir].Repo
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return key, other.Close()
}
