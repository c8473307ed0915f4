package gitrepo

import (
	"context"
	"strconv"
	"strings"
)

// Commits is [Repo.FileHistory] for any of several paths, and gives only ids.
func (r *Repo) Commits(ctx context.Context, commit string, paths []string, exclude string, limit int) ([]string, error) {
	tip, err := r.commit(ctx, commit)
	if err != nil {
		return nil, err
	}
	args := []string{"rev-list", "--date-order", "--max-count=" + strconv.Itoa(limit), tip.id}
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
