package gitrepo

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Edit is a commit's change to a file.
type Edit struct {
	Commit string
	Time   time.Time
	Before []string // the file's blob in each parent that had it
	After  string
}

// Edits returns the changes to a file up to a commit, newest first and through renames.
// It ends before a commit that may only seem to add the file, as where a shallow clone ends.
func (r *Repo) Edits(ctx context.Context, commit, path string) ([]Edit, error) {
	path, err := cleanPath(path)
	if err != nil {
		return nil, err
	}
	tip, err := r.commit(ctx, commit)
	if err != nil {
		return nil, err
	}
	// --follow would pass over merges, and read every file in search of a copy.
	out, err := r.git(ctx, "log", "--no-follow", "--date-order", "--root", "-c", "--raw", "--no-abbrev", "--no-renames", "--no-color",
		"--no-show-signature", "--encoding=UTF-8", "--format=%H %ct", tip.id, "--", literal(path))
	if err != nil {
		return nil, err
	}
	var edits []Edit
	var edit Edit
	for line := range strings.Lines(out) {
		// "COMMIT SECONDS", then a colon for each parent, and "MODE... BLOB... STATUS PATH"
		fields, parents := strings.Fields(line), len(line)-len(strings.TrimLeft(line, ":"))
		if parents == 0 {
			if len(fields) == 2 {
				edit = Edit{Commit: fields[0], Time: unixTime(fields[1])}
			}
			continue
		}
		blobs := fields[parents+1 : 2*parents+2]
		if edit.After = blobs[parents]; isNoBlob(edit.After) {
			continue
		}
		if edit.Before = slices.DeleteFunc(blobs[:parents], isNoBlob); len(edit.Before) == 0 {
			earlier, err := r.origins(ctx, edit, path)
			return append(edits, earlier...), err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

func isNoBlob(id string) bool { return strings.Trim(id, "0") == "" }

// origins returns the edit that added a file and, if that was a rename, those before it.
func (r *Repo) origins(ctx context.Context, added Edit, path string) ([]Edit, error) {
	if strings.Contains(r.CutOff(), added.Commit) {
		return nil, nil
	}
	out, err := r.git(ctx, "diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", "--no-commit-id", added.Commit, "--")
	if err != nil { // such as a partial clone, which lacks the files to compare
		return nil, ctx.Err()
	}
	for rename := range slices.Chunk(records(out), 3) { // status, from, to
		if rename[len(rename)-1] != path {
			continue
		}
		earlier, err := r.Edits(ctx, added.Commit+"^", rename[1])
		if err != nil {
			return nil, err
		}
		blob, err := r.Lookup(ctx, added.Commit+"^", rename[1])
		added.Before = []string{blob}
		return append([]Edit{added}, earlier...), err
	}
	return []Edit{added}, nil
}
