package adopt

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/textfile"
)

// version is what a file said at one time.
type version struct {
	points map[string]bool // by key
	claims []claim
	has    map[string]bool // the keys of the claims
}

func newVersion(points []Point) *version {
	v := &version{points: map[string]bool{}, has: map[string]bool{}}
	for _, point := range points {
		v.points[point.key()] = true
		for _, c := range claimsOf(point.Body) {
			v.claims, v.has[c.key] = append(v.claims, c), true
		}
	}
	return v
}

// history is the past of a file. It compares words rather than lines, so a commit that only
// rewraps or re-encodes the file wrote nothing.
type history struct {
	edits    []gitrepo.Edit // newest first, starting with the work tree's
	versions func(blob string) *version
}

// onDisk stands for the blob of the file as it is now.
const onDisk = "on disk"

func (p Pinner) history(ctx context.Context, file *File) (history, error) {
	var versions once.Map[string, *version]
	h := history{versions: func(blob string) *version {
		return versions.Get(blob, func(string) *version { return p.version(ctx, file, blob) })
	}}
	if p.Here.Head() == "" {
		return h, nil
	}
	h.edits = []gitrepo.Edit{{Commit: p.Here.Before(file.Modified), Time: file.Modified.UTC().Truncate(time.Microsecond), After: onDisk}}
	blob, err := p.Clone.Repo.Lookup(ctx, p.Here.Head(), file.Name)
	if isCommitted := file.Tracked && err == nil; !isCommitted {
		return h, nil
	}
	h.edits[0].Before = []string{blob}
	edits, err := p.Clone.Repo.Edits(ctx, p.Here.Head(), file.Name)
	if err != nil && !errors.Is(err, gitrepo.ErrMissing) {
		return h, err
	}
	h.edits = append(h.edits, edits...)
	return h, nil
}

// version returns nil for one that cannot be read.
func (p Pinner) version(ctx context.Context, file *File, blob string) *version {
	if blob == onDisk {
		return newVersion(file.Points)
	}
	content, err := p.Clone.Repo.Blob(ctx, blob, maxFileSize)
	if err != nil {
		return nil
	}
	return newVersion(split(textfile.Text(content)))
}

// first returns the place of the newest edit that has something which none of its parents
// had, or -1 if history does not tell.
func (h history) first(has func(*version) bool, had func(before, after *version) bool) int {
	isUnknown := func(blob string) bool { return h.versions(blob) == nil }
	for i, edit := range h.edits {
		if isUnknown(edit.After) || slices.ContainsFunc(edit.Before, isUnknown) {
			break
		}
		after := h.versions(edit.After)
		if has(after) && !slices.ContainsFunc(edit.Before, func(blob string) bool { return had(h.versions(blob), after) }) {
			return i
		}
	}
	return -1
}

// lastEdit returns the edit that gave a point its present words. It has no commit if
// history does not tell.
func (h history) lastEdit(p Point) gitrepo.Edit {
	key := p.key()
	has := func(v *version) bool { return v.points[key] }
	if i := h.first(has, func(before, _ *version) bool { return has(before) }); i >= 0 {
		return h.edits[i]
	}
	return gitrepo.Edit{}
}

// origin returns the place of the edit that wrote a claim, looking past slight edits.
func (h history) origin(c claim) int {
	wordings := []claim{c}
	has := func(v *version) bool {
		return slices.ContainsFunc(wordings, func(c claim) bool { return v.has[c.key] })
	}
	return h.first(has, func(before, after *version) bool {
		if has(before) {
			return true
		}
		for _, c := range wordings {
			if old, ok := c.formerly(before, after); ok {
				wordings = append(wordings, old)
				return true
			}
		}
		return false
	})
}

// writing is the part of a point that one commit wrote.
type writing struct{ commit, text string } // the commit is "" if history does not tell

// writings returns a point's parts, oldest first. A sentence that names no code has no
// evidence to date, so it counts only if no other does.
func (h history) writings(p Point) (all []writing) {
	claims := claimsOf(p.Body)
	isPlain := func(c claim) bool { return !strings.Contains(c.text, "`") && len(named(c.text)) == 0 }
	if about := slices.DeleteFunc(slices.Clone(claims), isPlain); len(about) > 0 {
		claims = about
	}
	texts := map[int]string{}
	for _, c := range claims {
		texts[h.origin(c)] += c.text + "\n\n"
	}
	if texts[-1] != "" {
		return []writing{{"", p.Body}}
	}
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(texts))) {
		all = append(all, writing{h.edits[i].Commit, texts[i]})
	}
	return all
}
