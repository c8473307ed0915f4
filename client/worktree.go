package client

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/memo/memo/client/internal/gitrepo"
)

// A Baseline is how a work tree stood at one moment.
type Baseline struct {
	Time   time.Time `json:"time"`
	Commit string    `json:"commit"`
	// Dirty has a hash of each file that differed from the commit.
	Dirty map[string]string `json:"dirty"`
}

// Past these limits a dirty file is not hashed, and so never counts as changed.
const (
	maxHashedFiles = 1000
	maxHashedBytes = 1 << 20
)

// Baseline returns how the work tree stands now.
func (c *Clone) Baseline(ctx context.Context) (Baseline, error) {
	b := Baseline{Time: time.Now(), Dirty: map[string]string{}}
	repo, err := gitrepo.Open(c.Root)
	if err != nil {
		return b, err
	}
	defer func() { _ = repo.Close() }()
	head, _ := repo.Head() // a new repo has none
	b.Commit = head.Commit
	dirty, err := repo.Status(ctx)
	for i, path := range dirty {
		b.Dirty[path] = ""
		if i < maxHashedFiles {
			b.Dirty[path] = hashOf(repo, path)
		}
	}
	return b, err
}

func hashOf(repo *gitrepo.Repo, path string) string {
	content, err := repo.ReadFile(path, maxHashedBytes)
	switch {
	case errors.Is(err, gitrepo.ErrMissing):
		return "deleted"
	case err != nil:
		return ""
	}
	return repo.HashBlob(content)
}

// ChangedSince lists the files that were changed in this work tree after a baseline,
// whether or not they were committed. What a pull or a checkout brought is left out.
func (c *Clone) ChangedSince(ctx context.Context, b Baseline) ([]string, error) {
	repo, err := gitrepo.Open(c.Root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = repo.Close() }()
	dirty, err := repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	committed, err := repo.CommittedSince(ctx, b.Time, b.Commit)
	changed := slices.Concat(dirty, committed)
	slices.Sort(changed)
	return slices.DeleteFunc(slices.Compact(changed), func(path string) bool {
		hash, wasDirty := b.Dirty[path]
		return wasDirty && (hash == "" || hash == hashOf(repo, path))
	}), err
}
