package index

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace/redact"
	"github.com/memo/memo/workspace/verify"
)

// Prefixes of cache keys. What this machine parsed is kept apart from what
// others uploaded, because only the first may decide whether evidence holds.
const (
	ownFacts    = "own:"
	sharedFacts = "shared:"
	outlines    = "outline:"
)

// Library finds a file's facts and outline at the least cost: from the local
// cache, from the gateway, or by parsing. It is safe for concurrent use. A cache
// that fails only costs time, so its errors are dropped.
type Library struct {
	gateway Gateway
	cache   *local.DB

	mu      sync.Mutex
	unsaved map[string][]byte
}

// NewLibrary returns a library. Call [Library.Save] when a request is done.
func NewLibrary(gateway Gateway, cache *local.DB) *Library {
	return &Library{gateway: gateway, cache: cache, unsaved: map[string][]byte{}}
}

// Save writes what was parsed or fetched to the cache.
func (l *Library) Save(ctx context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.cache.Cache(ctx, l.unsaved)
	clear(l.unsaved)
}

func (l *Library) lookup(ctx context.Context, key string) ([]byte, bool) {
	l.mu.Lock()
	data, ok := l.unsaved[key]
	l.mu.Unlock()
	if !ok {
		found, _ := l.cache.Cached(ctx, key)
		data, ok = found[key]
	}
	return data, ok
}

func (l *Library) store(key string, data []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unsaved[key] = data
}

// Outline returns a file's symbols with their fingerprints.
func (l *Library) Outline(ctx context.Context, file File, read func(File) ([]byte, error)) (verify.Outline, error) {
	outline := verify.Outline{Version: file.Language.FingerprintVersion()}
	key := outlines + strconv.Itoa(outline.Version) + "/" + file.Key()
	if data, ok := l.lookup(ctx, key); ok && json.Unmarshal(data, &outline.Symbols) == nil {
		return outline, nil
	}
	content, err := read(file)
	if err != nil {
		return outline, err
	}
	if outline.Symbols, err = file.Language.Declarations(content); err != nil {
		return outline, err
	}
	for i := range outline.Symbols {
		outline.Symbols[i].Signature = redact.Text(outline.Symbols[i].Signature)
	}
	data, err := json.Marshal(outline.Symbols)
	l.store(key, data)
	return outline, err
}

// Own returns the facts that this machine's parser gives a file, or nil.
func (l *Library) Own(ctx context.Context, file File, read func(File) ([]byte, error)) *codegraph.Facts {
	return decode(l.own(ctx, file, read))
}

func (l *Library) own(ctx context.Context, file File, read func(File) ([]byte, error)) []byte {
	key := ownFacts + file.Key()
	if data, ok := l.lookup(ctx, key); ok {
		return data
	}
	fact, err := extract(file, read)
	if err == nil {
		l.store(key, fact.Data)
	}
	return fact.Data
}

func decode(data []byte) *codegraph.Facts {
	facts, err := codegraph.UnmarshalFacts(data)
	if err != nil {
		return nil
	}
	return facts
}

// Whole returns the graph of all the files. Committed says which ones the
// gateway may be asked about; the rest are the reader's own business.
func (l *Library) Whole(ctx context.Context, files []File, committed func(path string) bool, read func(File) ([]byte, error)) (*codegraph.Graph, error) {
	keys := make(map[string]string, len(files))
	var shared []string
	for _, file := range files {
		if keys[file.Path] = file.Key(); committed(file.Path) {
			shared = append(shared, keys[file.Path])
		}
	}
	data, err := l.shared(ctx, shared)
	if err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(slices.Clone(files), func(file File) bool { _, ok := data[keys[file.Path]]; return ok })
	var mu sync.Mutex
	err = inParallel(ctx, rest, func(file File) error {
		parsed := l.own(ctx, file, read)
		mu.Lock()
		defer mu.Unlock()
		data[keys[file.Path]] = parsed
		return nil
	})
	return graphOf(keys, data), err
}

// Latest returns the graph of the gateway's latest snapshot, for a reader with
// no clone.
func (l *Library) Latest(ctx context.Context) (*codegraph.Graph, error) {
	var snapshot api.Snapshot
	if err := l.gateway.Conn.Get(ctx, l.gateway.Path+"/snapshots/latest", &snapshot); err != nil {
		return nil, err
	}
	keys := make(map[string]string, len(snapshot.Files))
	for _, file := range snapshot.Files {
		keys[file.Path] = file.Key
	}
	data, err := l.shared(ctx, slices.Collect(maps.Values(keys)))
	return graphOf(keys, data), err
}

func graphOf(keys map[string]string, data map[string][]byte) *codegraph.Graph {
	var paths []string
	for path, key := range keys {
		if len(data[key]) > 0 {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return codegraph.New(paths, func(path string) *codegraph.Facts { return decode(data[keys[path]]) })
}

// shared returns the uploaded facts that exist for the keys.
func (l *Library) shared(ctx context.Context, keys []string) (map[string][]byte, error) {
	cacheKeys := make([]string, len(keys))
	for i, key := range keys {
		cacheKeys[i] = sharedFacts + key
	}
	cached, _ := l.cache.Cached(ctx, cacheKeys...)
	data := make(map[string][]byte, len(keys))
	var lacking []string
	for i, key := range keys {
		if entry, ok := cached[cacheKeys[i]]; ok {
			data[key] = entry
		} else {
			lacking = append(lacking, key)
		}
	}
	for batch := range slices.Chunk(lacking, api.MaxBatch) {
		var fetched api.FactBatch
		if err := l.gateway.Conn.Post(ctx, l.gateway.Path+"/facts/fetch", api.FactKeys{Keys: batch}, &fetched); err != nil {
			return nil, err
		}
		for _, fact := range fetched.Facts {
			data[fact.Key] = fact.Data
			l.store(sharedFacts+fact.Key, fact.Data)
		}
	}
	return data, nil
}
