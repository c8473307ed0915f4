package codefacts

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
)

// Whole is the facts of every file of a graph, still encoded. It does not change.
type Whole struct {
	files []protocol.SnapshotFile // sorted by path
	data  map[string][]byte       // by key; empty for a skipped file
}

// Shelf keeps the last Whole, so that the next loads only the facts that it lacks.
type Shelf struct{ last atomic.Pointer[Whole] }

// Len returns the number of files.
func (w *Whole) Len() int { return len(w.files) }

// Graph links the files.
func (w *Whole) Graph() *codegraph.Graph { return w.graph(func([]byte) bool { return true }) }

// Declaring returns a graph of only the files that may declare a name, for
// finding symbols. Its edges mean nothing.
func (w *Whole) Declaring(name string) *codegraph.Graph {
	return w.graph(func(data []byte) bool { return codegraph.MayDeclare(data, name) })
}

func (w *Whole) graph(keep func(data []byte) bool) *codegraph.Graph {
	var paths []string
	var encoded [][]byte
	for _, file := range w.files {
		if data := w.data[file.Key]; len(data) > 0 && keep(data) {
			paths, encoded = append(paths, file.Path), append(encoded, data)
		}
	}
	return codegraph.New(paths, func(path string) *codegraph.Facts {
		i, _ := slices.BinarySearch(paths, path)
		return decode(encoded[i])
	})
}

// ChangedSince lists the paths that were added or removed, or have other facts.
func (w *Whole) ChangedSince(old *Whole) (changed []string) {
	for now, was := w.files, old.files; len(now)+len(was) > 0; {
		switch {
		case len(was) == 0 || len(now) > 0 && now[0].Path < was[0].Path:
			changed, now = append(changed, now[0].Path), now[1:]
		case len(now) == 0 || was[0].Path < now[0].Path:
			changed, was = append(changed, was[0].Path), was[1:]
		default:
			if !bytes.Equal(w.data[now[0].Key], old.data[was[0].Key]) {
				changed = append(changed, now[0].Path)
			}
			now, was = now[1:], was[1:]
		}
	}
	return changed
}

// Whole loads the facts of files, which are sorted by path. Committed says which
// ones the gateway may be asked about; the rest are the reader's own business.
func (l *Library) Whole(ctx context.Context, files []File, committed func(path string) bool, read func(File) ([]byte, error)) (*Whole, error) {
	listed := make([]protocol.SnapshotFile, len(files))
	for i, file := range files {
		listed[i] = protocol.SnapshotFile{Path: file.Path, Key: file.Key()}
	}
	w, err := l.uploaded(ctx, listed, committed, l.replica.FactsIfOnline) // the rest are parsed
	if err != nil {
		return nil, err
	}
	var rest []File
	for i, file := range files {
		if _, ok := w.data[listed[i].Key]; !ok {
			rest = append(rest, file)
		}
	}
	var mu sync.Mutex
	err = inParallel(ctx, rest, func(file File) error {
		if data, ok := l.own(ctx, file, read); ok {
			mu.Lock()
			defer mu.Unlock()
			w.data[file.Key()] = data
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	l.shelf.last.Store(w)
	return w, nil
}

// Latest loads the gateway's latest snapshot, for a reader with no clone. If that
// is still the one called known, it returns nil.
func (l *Library) Latest(ctx context.Context, known api.SnapshotID) (*Whole, api.SnapshotID, error) {
	snapshot, err := l.replica.Conn.LatestSnapshot(ctx, known)
	if err != nil || snapshot.SnapshotID == known {
		return nil, known, err
	}
	slices.SortFunc(snapshot.Files, func(a, b protocol.SnapshotFile) int { return strings.Compare(a.Path, b.Path) })
	w, err := l.uploaded(ctx, snapshot.Files, func(string) bool { return true }, l.replica.Facts)
	if err != nil {
		return nil, known, err
	}
	l.shelf.last.Store(w)
	return w, snapshot.SnapshotID, nil
}

type downloader = func(ctx context.Context, keys []string) ([]protocol.Fact, error)

// uploaded returns a Whole with the facts that need no parsing.
func (l *Library) uploaded(ctx context.Context, files []protocol.SnapshotFile, committed func(path string) bool, download downloader) (w *Whole, err error) {
	w = &Whole{files, make(map[string][]byte, len(files))}
	shelved := cmp.Or(l.shelf.last.Load(), &Whole{})
	var wanted []string
	for _, file := range files {
		if data, ok := shelved.data[file.Key]; ok {
			w.data[file.Key] = data
		} else if committed(file.Path) {
			wanted = append(wanted, file.Key)
		}
	}
	slices.Sort(wanted) // as the cache stores them, so that each of its pages is read once
	for keys := range slices.Chunk(wanted, protocol.MaxBatch) {
		err = cmp.Or(err, l.fetch(ctx, keys, w.data, download))
	}
	return w, err
}

// fetch adds to data the facts that the cache or the gateway has.
func (l *Library) fetch(ctx context.Context, keys []string, data map[string][]byte, download downloader) error {
	cacheKeys := make([]string, len(keys))
	for i, key := range keys {
		cacheKeys[i] = sharedFacts + key
	}
	cached, _ := l.replica.Copy.Cached(ctx, cacheKeys...)
	var lacking []string
	for i, key := range keys {
		if entry, ok := cached[cacheKeys[i]]; ok {
			data[key] = entry
		} else {
			lacking = append(lacking, key)
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	fetched, err := download(ctx, lacking)
	for _, fact := range fetched {
		data[fact.Key] = fact.Data
		l.store(sharedFacts+fact.Key, fact.Data)
	}
	return err
}
