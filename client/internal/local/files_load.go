package local

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

// A fileRow is a row of the table files.
type fileRow struct {
	path, sum, claim, id string
	stamp                int64
}

// A loaded file has been looked at afresh.
type loaded struct {
	fileRow
	old     fileRow // zero if it is new
	gone    bool
	same    bool           // its content is as it was, and it has not been parsed
	note    *notefile.Note // nil if it is broken
	problem *notefile.Problem
	blobs   string
	origin  *string
}

// load reads some files into the cache, with the others whose ids or links depend on them.
// Given complete, it reads even those that are as they were, and has that finish each note.
func (f *Files) load(ctx context.Context, paths []string, gone map[string]bool, complete func(*loaded) error) error {
	files := map[string]*loaded{}
	if err := f.read(ctx, files, paths, gone, complete != nil); err != nil {
		return err
	}
	var claims []string
	for _, file := range files {
		if !file.same && complete == nil {
			claims = append(claims, file.claim, file.old.claim)
		}
	}
	// A file with a note and a problem has a link that may now lead somewhere.
	others, err := f.column(ctx, `SELECT path FROM files WHERE claim IN (SELECT value FROM json_each(?1) WHERE value <> '')
		UNION SELECT path FROM files WHERE problem IS NOT NULL AND id = claim AND id <> '' AND ?2`, jsonList(claims), len(claims) > 0)
	others = slices.DeleteFunc(others, func(path string) bool { return files[path] != nil && !files[path].same })
	if err := cmp.Or(err, f.read(ctx, files, others, gone, true)); err != nil {
		return err
	}
	if complete == nil {
		settleIDs(files)
	}
	for _, file := range files {
		if err := f.finish(ctx, file, files, complete); err != nil {
			return err
		}
	}
	return f.opened.write(ctx, func(tx *sqlite.Prepared) { storeFiles(tx, files) })
}

func (f *Files) read(ctx context.Context, files map[string]*loaded, paths []string, gone map[string]bool, always bool) error {
	for _, path := range paths {
		files[path] = &loaded{fileRow: fileRow{path: path}, gone: gone[path]}
	}
	err := f.each(ctx, func(rows *sql.Rows) (bool, error) {
		var old fileRow
		err := rows.Scan(&old.path, &old.sum, &old.claim, &old.id)
		if err == nil {
			files[old.path].old = old
		}
		return true, err
	}, `SELECT path, sum, claim, id FROM files WHERE path IN (SELECT value FROM json_each(?))`, jsonList(paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		if file := files[path]; !file.gone {
			readers.Go(func() error {
				f.parse(file, always)
				return ctx.Err()
			})
		}
	}
	return cmp.Or(readers.Wait(), err)
}

func (f *Files) parse(file *loaded, always bool) {
	file.stamp = f.Folder.Stat(file.path).Stamp // first, so that a change during the read shows later
	content, bad := f.Folder.Read(file.path)
	if file.problem = bad; bad != nil {
		file.gone = !f.Folder.Has(file.path)
		return
	}
	file.sum = sumOf(content)
	if file.same = file.sum == file.old.sum && !always; file.same {
		return
	}
	if file.note, file.problem = notefile.Parse(file.path, content); file.note == nil {
		return
	}
	file.claim, file.problem = file.note.ID, file.note.Doubt
	if file.note.Time.IsZero() || len(file.note.Unpinned()) > 0 {
		repo := f.Folder.Repo
		file.blobs = repo.HashBlob(content) + " " + repo.HashBlob(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
	}
}

// settleIDs leaves an id with one of the files that give it. Another with the same text is
// the same note, and one with other words is a copy that someone made a new note of.
func settleIDs(files map[string]*loaded) {
	rivals := map[string][]*loaded{}
	for _, file := range files {
		if file.note != nil {
			rivals[file.claim] = append(rivals[file.claim], file)
		}
	}
	for id, all := range rivals {
		slices.SortFunc(all, func(a, b *loaded) int { return notefile.CompareClaims(a.note, b.note) })
		all[0].id = id
		for _, file := range all[1:] {
			if file.note.Text != all[0].note.Text {
				file.id = notefile.IDOf("copy", file.path)
			}
		}
	}
}

// finish gives a note what its file does not say.
func (f *Files) finish(ctx context.Context, file *loaded, files map[string]*loaded, complete func(*loaded) error) error {
	n := file.note
	if n == nil {
		return nil
	}
	if complete != nil {
		if file.sum != file.old.sum { // it has just changed, which is for the next refresh
			file.same, file.stamp = true, 0
			return nil
		}
		file.id = file.old.id
	}
	if file.id == "" {
		return nil
	}
	if n.ID = file.id; file.id != file.claim && n.HasID {
		file.problem = &notefile.Problem{
			File: file.path, Line: n.Lines["id"], Cause: "another file has this id, so this one is read as " + workspace.ShortID(file.id),
			Fix: "remove the line, or the file",
		}
	}
	if err := f.completeLinks(ctx, file, files); err != nil {
		return err
	}
	if complete != nil {
		if err := complete(file); err != nil {
			return err
		}
	}
	// A date in the future would keep a note the newest for good.
	if n.Time.IsZero() || time.Until(n.Time) > 24*time.Hour {
		n.Time = f.Folder.Modified(file.path)
	}
	return nil
}

// completeLinks takes the short ids that memo shows for the notes of other files.
func (f *Files) completeLinks(ctx context.Context, file *loaded, files map[string]*loaded) error {
	edges := []workspace.Edge{}
	for _, edge := range file.note.Edges {
		ids := []string{edge.To}
		if !workspace.IsID(edge.To) {
			var err error
			if ids, err = f.column(ctx, `SELECT id FROM files WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2`, edge.To); err != nil {
				return err
			}
			for _, other := range files {
				if strings.HasPrefix(other.id, edge.To) && !slices.Contains(ids, other.id) {
					ids = append(ids, other.id)
				}
			}
		}
		if len(ids) != 1 {
			which := "no file's id starts"
			if len(ids) > 1 {
				which = "several files' ids start"
			}
			file.problem = &notefile.Problem{
				File: file.path, Line: file.note.Lines[string(edge.Kind)], Cause: fmt.Sprintf("%s with %s, so the link is left out", which, edge.To),
				Fix: "give the whole id that `memo get` shows, or remove it",
			}
		} else if edge.To = ids[0]; edge.To != file.id && !slices.Contains(edges, edge) {
			edges = append(edges, edge)
		}
	}
	file.note.Edges = edges
	return nil
}

func storeFiles(tx *sqlite.Prepared, files map[string]*loaded) {
	tx.Run(`DELETE FROM marks WHERE name IN (?, ?)`, listingMark, foldersMark)
	setMark(tx, writeMark, workspace.NewID())
	if len(files) > fewChanges {
		tx.Run(`PRAGMA cache_size = -65536`) // in KiB, so that a page of an index is written once
	}
	paths := slices.Sorted(maps.Keys(files))
	for _, path := range paths {
		if file := files[path]; !file.same && file.old.id != "" && file.old.id != file.id {
			put(tx, file.old.id, nil)
		}
	}
	for _, path := range paths {
		switch file := files[path]; {
		case file.gone:
			tx.Run(`DELETE FROM files WHERE path = ?`, path)
		case file.same:
			tx.Run(`UPDATE files SET stamp = ? WHERE path = ?`, file.stamp, path)
		default:
			storeFile(tx, file)
		}
	}
}

func storeFile(tx *sqlite.Prepared, file *loaded) {
	var problem []byte
	if file.problem != nil {
		problem = []byte(jsonOf(file.problem))
	}
	textKey, blobs := "", ""
	if file.id != "" {
		it := &file.note.Item
		tx.Query(`INSERT INTO kept (id, sum, revision) VALUES (?1, ?2, 1) ON CONFLICT DO UPDATE SET revision = revision + (sum IS NOT ?2), sum = ?2
			RETURNING session, revision`, []any{it.ID, file.sum}, func(row sqlite.Row) error { return row.Scan(&it.Session, &it.Revision) })
		putRecord(tx, it.ID, record{it, file.sum})
		textKey, blobs = it.TextKey(), file.blobs
	}
	tx.Run(`INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, file.path, file.stamp, file.sum, file.claim, file.id, textKey, problem, blobs, file.origin)
}
