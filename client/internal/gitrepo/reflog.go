package gitrepo

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// CommittedSince returns the paths changed by the commits that were made in this work
// tree since a time, when HEAD was at base ("" for none). It goes by the reflog, which
// tells a commit that was made here from one that was pulled.
func (r *Repo) CommittedSince(ctx context.Context, since time.Time, base string) ([]string, error) {
	if head, _ := r.Head(); head.Commit == "" {
		return nil, nil // nothing has ever been committed
	}
	made, err := r.git(ctx, "rev-list", "--walk-reflogs", fmt.Sprintf("--max-age=%d", since.Unix()),
		"--extended-regexp", "--grep-reflog=^(commit|cherry-pick|revert)", "HEAD", "--")
	if err != nil || made == "" {
		return nil, err
	}
	// The reflog counts in seconds, so it may list commits from just before the time.
	if base != "" {
		made, _, _ = strings.Cut(made, base)
	}
	if made == "" {
		return nil, nil
	}
	out, err := r.gitWithInput(ctx, made, "diff-tree", "--stdin", "-r", "--root", "-z", "--name-only", "--no-renames", "--no-commit-id")
	return sortedSet(records(out)), err
}
