package adopt

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/textfile"
)

// blame says when each of the changes to a file was written, by the point's key. It
// compares points rather than lines, so a commit that only rewraps or re-encodes the file
// wrote nothing. A committed point that history does not explain gets no commit.
func (p Pinner) blame(ctx context.Context, file *File, changes []*Change) (map[string]gitrepo.Edit, error) {
	var versions once.Map[string, map[string]bool]
	keysIn := func(blob string) map[string]bool {
		return versions.Get(blob, func(string) map[string]bool { return p.keys(ctx, blob) })
	}
	var committed map[string]bool
	if blob, err := p.Clone.Repo.Lookup(ctx, p.Here.Head(), file.Name); file.Tracked && err == nil {
		committed = keysIn(blob)
	}
	written := map[string]gitrepo.Edit{}
	var open []string
	for _, c := range changes {
		switch {
		case c.File != file || p.Here.Head() == "":
		case committed[c.key()]:
			open = append(open, c.key())
		default:
			written[c.key()] = gitrepo.Edit{Commit: p.Here.Before(file.Modified), Time: file.Modified.UTC().Truncate(time.Microsecond)}
		}
	}
	if len(open) == 0 {
		return written, nil
	}
	edits, err := p.Clone.Repo.Edits(ctx, p.Here.Head(), file.Name)
	if err != nil && !errors.Is(err, gitrepo.ErrMissing) {
		return nil, err
	}
	isUnknown := func(blob string) bool { return keysIn(blob) == nil }
	for _, edit := range edits {
		if len(open) == 0 || isUnknown(edit.After) || slices.ContainsFunc(edit.Before, isUnknown) {
			break
		}
		open = slices.DeleteFunc(open, func(key string) bool {
			wrote := keysIn(edit.After)[key] && !slices.ContainsFunc(edit.Before, func(blob string) bool { return keysIn(blob)[key] })
			if wrote {
				written[key] = edit
			}
			return wrote
		})
	}
	return written, nil
}

// keys returns those of the points in a version of a file, or nil if it cannot be read.
func (p Pinner) keys(ctx context.Context, blob string) map[string]bool {
	content, err := p.Clone.Repo.Blob(ctx, blob, maxFileSize)
	if err != nil {
		return nil
	}
	keys := map[string]bool{}
	for _, point := range split(textfile.Text(content)) {
		keys[point.key()] = true
	}
	return keys
}
