package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Ancestry says whether one commit is in the history of another.
type Ancestry int

// The answers of IsAncestor.
const (
	NotAncestor Ancestry = iota
	Ancestor
	UnknownAncestry
)

// IsAncestor says whether ancestor is commit or in its history. A commit that a
// complete clone lacks is NotAncestor. A shallow clone can prove ancestry but
// never rule it out.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, commit string) Ancestry {
	ancestry, _ := r.Ancestry(ctx, ancestor, commit)
	return ancestry
}

// Ancestry is IsAncestor, with git's failure if that is why the answer is unknown.
func (r *Repo) Ancestry(ctx context.Context, ancestor, commit string) (Ancestry, error) {
	if _, proven := r.ancestors.Load([2]string{ancestor, commit}); proven {
		return Ancestor, nil
	}
	ids, err := r.commitIDs(ctx, ancestor, commit)
	if err == nil && ids[0] != ids[1] {
		_, err = r.git(ctx, "merge-base", "--is-ancestor", ids[0], ids[1])
	}
	if err == nil {
		r.ancestors.Store([2]string(ids), true)
		return Ancestor, nil
	}
	switch {
	case !errors.Is(err, ErrMissing) && !saysNo(err):
		return UnknownAncestry, err
	case exists(r.CommonDir, "shallow"):
		return UnknownAncestry, nil
	}
	return NotAncestor, nil
}

// saysNo tells git's "no" from its failure to read a commit, which has the same status.
func saysNo(err error) bool { return exitCode(err) == 1 && !stderrHas(err, "error:") }

// MergeBase returns the best common ancestor of two commits. It is ErrMissing
// if this clone has none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	ids, err := r.commitIDs(ctx, a, b)
	if err != nil {
		return "", err
	}
	out, err := r.git(ctx, "merge-base", ids[0], ids[1])
	if saysNo(err) {
		err = fmt.Errorf("common ancestor of %s and %s %w", a, b, ErrMissing)
		if exists(r.CommonDir, "shallow") {
			err = fmt.Errorf("%w in this shallow clone; run git fetch --unshallow", err)
		}
	}
	return trimLine(out), err
}

// Diff returns the paths that differ between two commits, with both sides of a
// rename.
func (r *Repo) Diff(ctx context.Context, from, to string) ([]string, error) {
	ids, err := r.commitIDs(ctx, from, to)
	if err != nil {
		return nil, err
	}
	out, err := r.git(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", ids[0], ids[1], "--")
	return sortedSet(records(out)), err
}

func (r *Repo) commitIDs(ctx context.Context, revs ...string) ([]string, error) {
	ids := make([]string, len(revs))
	for i, rev := range revs {
		c, err := r.commit(ctx, rev)
		if err != nil {
			return nil, err
		}
		ids[i] = c.id
	}
	return ids, nil
}

// Commits returns, newest first, up to limit commits that changed any of the paths and
// are reachable from commit but not from exclude ("" for none). It does not follow renames.
func (r *Repo) Commits(ctx context.Context, commit string, paths []string, exclude string, limit int) ([]string, error) {
	tip, err := r.commit(ctx, commit)
	if err != nil {
		return nil, err
	}
	args := []string{"rev-list", "--date-order", "--max-count=" + strconv.Itoa(cmp.Or(limit, -1)), tip.id}
	if exclude != "" {
		base, err := r.commit(ctx, exclude)
		if err != nil {
			return nil, err
		}
		args = append(args, "^"+base.id)
	}
	args = append(args, "--")
	for _, path := range paths {
		if path, err = cleanPath(path); err != nil {
			return nil, err
		}
		args = append(args, literal(path))
	}
	out, err := r.git(ctx, args...)
	return strings.Fields(out), err
}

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
