package local

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// historyMark is the head, and where a shallow clone ended, when origins were last looked for.
const historyMark = "history"

// A Prover puts a note's evidence through the gate as a commit has the code.
type Prover func(commit string, it *workspace.Item, evidence []workspace.Evidence) (workspace.Proof, error)

// Complete gives the files that people wrote what they leave out, from the commit that last
// changed each: pins, an author and a date. In a hurry it does only a few.
func (f *Files) Complete(ctx context.Context, head string, hurry bool, prove Prover) {
	now := head + " " + f.Folder.Repo.CutOff()
	due, err := f.column(ctx, `SELECT 1 FROM files WHERE blobs <> '' AND (origin IS NULL OR ?1 IS NOT (SELECT value FROM marks WHERE name = ?2)) LIMIT 1`, now, historyMark)
	if len(due) > 0 && head != "" {
		err = f.locked(ctx, hurry, func() error { return f.complete(ctx, head, now, hurry, prove) })
	}
	if err != nil && ctx.Err() == nil {
		f.Warn("some notes in " + notefile.Dir + " may stay pending, since their history cannot be read: " + err.Error())
	}
}

func (f *Files) complete(ctx context.Context, head, now string, hurry bool, prove Prover) error {
	const fewProofs, batch = 20, 500
	origins, err := f.newOrigins(ctx, head, now)
	if err != nil {
		return err
	}
	var paths []string
	for path := range origins {
		paths = append(paths, path)
	}
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(origins[a].Commit, origins[b].Commit), cmp.Compare(a, b))
	})
	if hurry && len(paths) > fewProofs {
		paths, now = paths[:fewProofs], ""
	}
	finish := func(file *loaded) error {
		origin, n := origins[file.path], file.note
		if file.origin = &origin.Commit; origin.Commit == "" {
			return nil
		}
		if n.Author == "" {
			n.Author = textfmt.Head(workspace.CleanText(origin.Author), 50)
		}
		if n.Time.IsZero() {
			n.Time = origin.Time
		}
		n.Commit = cmp.Or(n.Commit, origin.Commit)
		if len(n.Unpinned()) == 0 {
			return nil
		}
		proof, err := prove(origin.Commit, &n.Item, n.Unpinned())
		n.Complete(proof)
		return err
	}
	for some := range slices.Chunk(paths, batch) {
		if err := f.load(ctx, some, nil, finish); err != nil {
			return err
		}
	}
	return f.opened.SetMark(ctx, historyMark, now)
}

// newOrigins returns, by path, the last commits that differ from the cache's. One is zero
// if the file is not committed, or a shallow clone cannot tell.
func (f *Files) newOrigins(ctx context.Context, head, now string) (map[string]gitrepo.Origin, error) {
	type row struct {
		blobs  []string
		origin sql.NullString
	}
	rows, anyNew := map[string]row{}, false
	err := f.each(ctx, func(found *sql.Rows) (bool, error) {
		var path, blobs string
		var origin sql.NullString
		err := found.Scan(&path, &blobs, &origin)
		rows[path], anyNew = row{strings.Fields(blobs), origin}, anyNew || !origin.Valid
		return true, err
	}, `SELECT path, blobs, origin FROM files WHERE blobs <> ''`)
	last, markErr := f.opened.Mark(ctx, historyMark)
	if err := cmp.Or(err, markErr); err != nil {
		return nil, err
	}
	// While the branch only grows, only its new commits can change an answer.
	since, cutOff, _ := strings.Cut(last, " ")
	if anyNew || since == "" || head+" "+cutOff != now || f.Folder.Repo.IsAncestor(ctx, since, head) != gitrepo.Ancestor {
		since = ""
	}
	byBlob, err := f.Folder.Repo.Origins(ctx, head, since, notefile.Dir)
	origins := map[string]gitrepo.Origin{}
	for path, r := range rows {
		origin := cmp.Or(byBlob[r.blobs[0]], byBlob[r.blobs[1]])
		if (since == "" || origin.Commit != "") && (!r.origin.Valid || r.origin.String != origin.Commit) {
			origins[path] = origin
		}
	}
	return origins, err
}
