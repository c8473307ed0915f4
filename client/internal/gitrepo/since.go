package gitrepo

import (
	"context"
	"fmt"
	"time"
)

// Before returns the newest commit on commit's first-parent line that is no later
// than when, or "" if there is none.
func (r *Repo) Before(ctx context.Context, commit string, when time.Time) (string, error) {
	tip, err := r.commit(ctx, commit)
	if err != nil {
		return "", err
	}
	out, err := r.git(ctx, "rev-list", "-1", "--first-parent", fmt.Sprintf("--min-age=%d", max(when.Unix(), 0)), tip.id, "--")
	return trimLine(out), err
}

// Touched returns the paths that any commit after from, up to to, changed. Unlike
// Diff, it has those that were changed back.
func (r *Repo) Touched(ctx context.Context, from, to string) ([]string, error) {
	ids, err := r.commitIDs(ctx, from, to)
	if err != nil {
		return nil, err
	}
	commits, err := r.git(ctx, "rev-list", ids[1], "^"+ids[0], "--")
	if err != nil {
		return nil, err
	}
	out, err := r.gitWithInput(ctx, commits, "diff-tree", "--stdin", "-r", "-m", "--root", "-z", "--name-only", "--no-renames", "--no-commit-id")
	return sortedSet(records(out)), err
}
