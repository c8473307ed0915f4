package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/workspace"
)

const (
	maxNamedSkips = 100
	maxIncludes   = 200
	maxPath       = 4096
)

// AddSnapshot stores a snapshot of the caller's repo, and collects old ones.
func (s *Store) AddSnapshot(ctx context.Context, c *Caller, in api.Snapshot) (info api.SnapshotInfo, err error) {
	slices.SortFunc(in.Files, func(a, b api.SnapshotFile) int { return strings.Compare(a.Path, b.Path) })
	if err := cmp.Or(c.needRepo(), checkSnapshot(&in)); err != nil {
		return info, err
	}
	return writeBound(ctx, s, c, func(t *tx) (api.SnapshotInfo, error) {
		facts, err := t.snapshotFacts(c.workspace, in.Files)
		if err != nil {
			return info, err
		}
		info = summarize(&in, facts)
		entries := make([]fileEntry, len(in.Files))
		for i, file := range in.Files {
			entries[i] = fileEntry{file.Path, facts[file.Key].dataID}
		}
		if err := t.putSnapshot(c, info, entries); err != nil {
			return info, err
		}
		if err := t.collect(c); err != nil {
			return info, err
		}
		return info, t.chargeSync(c, in.SnapshotID)
	})
}

func checkSnapshot(in *api.Snapshot) error {
	if len(in.Scope) > maxToken {
		return refusal.Invalid("the scope is at most %d bytes", maxToken)
	}
	if len(in.Include) > maxIncludes || slices.ContainsFunc(in.Include, func(prefix string) bool { return len(prefix) > maxPath }) {
		return refusal.Invalid("a snapshot includes at most %d prefixes, each of at most %d bytes", maxIncludes, maxPath)
	}
	for i, file := range in.Files {
		if file.Path == "" || len(file.Path) > maxPath {
			return refusal.Invalid("a path is 1 to %d bytes", maxPath)
		}
		if i > 0 && file.Path == in.Files[i-1].Path {
			return refusal.Invalid("the snapshot has %q twice", file.Path)
		}
	}
	return checkToken("the commit", in.Commit)
}

// snapshotFacts returns the files' facts, which are in use from now on.
func (t *tx) snapshotFacts(workspaceID string, files []api.SnapshotFile) (map[string]*factInfo, error) {
	keys := make([]string, len(files))
	for i, file := range files {
		keys[i] = file.Key
	}
	facts, err := t.factsByKey(workspaceID, keys)
	for i := 0; err == nil && i < len(files); i++ {
		f := facts[files[i].Key]
		if f == nil {
			return nil, refusal.New(api.Invalid, fmt.Sprintf("the facts of %q have not been uploaded", files[i].Path), "run `memo sync` again")
		}
		err = t.markUnused(workspaceID, f, 0)
	}
	return facts, err
}

func summarize(in *api.Snapshot, facts map[string]*factInfo) api.SnapshotInfo {
	info := api.SnapshotInfo{SnapshotID: in.SnapshotID, Include: in.Include, Named: []api.SkippedFile{}}
	for _, file := range in.Files {
		switch f := facts[file.Key]; {
		case f.skipped != "":
			if info.Skipped++; info.Skipped <= maxNamedSkips {
				info.Named = append(info.Named, api.SkippedFile{Path: file.Path, Reason: f.skipped})
			}
		case !strings.HasPrefix(file.Key, api.ManifestPrefix):
			info.Files++
			info.Symbols += f.symbols
			if f.damaged {
				info.Damaged++
			}
		}
	}
	return info
}

// putSnapshot replaces one with the same name, so that it counts as the newest.
func (t *tx) putSnapshot(c *Caller, info api.SnapshotInfo, entries []fileEntry) error {
	body, err := scan.Encode(info)
	if err != nil {
		return err
	}
	return t.ExecAll([]string{
		`DELETE FROM snapshots WHERE workspace_id = $1 AND repo = $2 AND commit_id = $3 AND scope = $4`,
		`INSERT INTO snapshots (workspace_id, repo, commit_id, scope, info, files) VALUES ($1, $2, $3, $4, $5, $6)`,
	}, c.workspace, c.repo, info.Commit, info.Scope, body, encodeFiles(entries))
}

func errNoSnapshot(c *Caller) error {
	return refusal.New(api.NotFound, "the gateway has no such snapshot of "+c.repo, "run `memo sync` in a clone of it")
}

// SnapshotInfo describes one snapshot of the caller's repo.
func (s *Store) SnapshotInfo(ctx context.Context, c *Caller, id api.SnapshotID) (info api.SnapshotInfo, err error) {
	if err := c.needRepo(); err != nil {
		return info, err
	}
	found, err := read(ctx, s, func(t *tx) (bool, error) {
		return t.Get(scan.JSONColumn(&info), `SELECT info FROM snapshots WHERE workspace_id = $1 AND repo = $2 AND commit_id = $3 AND scope = $4`,
			c.workspace, c.repo, id.Commit, id.Scope)
	})
	if err == nil && !found {
		err = errNoSnapshot(c)
	}
	return info, err
}

// LatestSnapshot returns the one for a reader without a clone. It leaves out the
// files if that is the one known to the caller.
func (s *Store) LatestSnapshot(ctx context.Context, c *Caller, known api.SnapshotID) (api.Snapshot, error) {
	if err := c.needRepo(); err != nil {
		return api.Snapshot{}, err
	}
	return read(ctx, s, func(t *tx) (out api.Snapshot, err error) {
		all, err := scan.All(t.Tx, scan.JSONColumn[api.SnapshotInfo],
			`SELECT info FROM snapshots WHERE workspace_id = $1 AND repo = $2 ORDER BY `+isReported+` DESC, id DESC`, c.workspace, c.repo)
		if len(all) == 0 {
			return out, cmp.Or(err, errNoSnapshot(c))
		}
		chosen := firstOfWidest(all)
		out = api.Snapshot{SnapshotID: chosen.SnapshotID, Include: chosen.Include, Files: []api.SnapshotFile{}}
		if out.SnapshotID == known {
			return out, nil
		}
		var files []byte
		if _, err := t.Get(scan.Into{&files}, `SELECT files FROM snapshots WHERE workspace_id = $1 AND repo = $2 AND commit_id = $3 AND scope = $4`,
			c.workspace, c.repo, out.Commit, out.Scope); err != nil {
			return out, err
		}
		out.Files, err = t.expandFiles(c.workspace, files)
		return out, err
	})
}

// firstOfWidest goes by the first snapshot that no other is wider than, and takes
// the fullest of those at its commit: a partial clone's lacks files.
func firstOfWidest(all []api.SnapshotInfo) api.SnapshotInfo {
	widest := slices.DeleteFunc(slices.Clone(all), func(s api.SnapshotInfo) bool {
		return slices.ContainsFunc(all, func(other api.SnapshotInfo) bool {
			return includesAll(other.Include, s.Include) && !includesAll(s.Include, other.Include)
		})
	})
	chosen := widest[0]
	for _, s := range widest {
		if s.Commit == chosen.Commit && s.Files > chosen.Files {
			chosen = s
		}
	}
	return chosen
}

// includesAll reports whether one set of prefixes takes in all that another does.
func includesAll(outer, inner []string) bool {
	if len(outer) == 0 || len(inner) == 0 {
		return len(outer) == 0
	}
	return !slices.ContainsFunc(inner, func(path string) bool {
		return !slices.ContainsFunc(outer, func(prefix string) bool { return workspace.Covers(prefix, strings.TrimSuffix(path, "/")) })
	})
}

func (t *tx) expandFiles(workspaceID string, encoded []byte) ([]api.SnapshotFile, error) {
	entries, err := decodeFiles(encoded)
	if err != nil {
		return nil, err
	}
	facts, err := t.allFacts(workspaceID)
	keys := make(map[int64]string, len(facts))
	for _, f := range facts {
		keys[f.dataID] = f.key
	}
	files := make([]api.SnapshotFile, len(entries))
	for i, entry := range entries {
		files[i] = api.SnapshotFile{Path: entry.path, Key: keys[entry.dataID]}
	}
	return files, err
}

func (t *tx) allFacts(workspaceID string) ([]factInfo, error) {
	return scan.All(t.Tx, factColumns, `SELECT `+factFields+` FROM facts WHERE workspace_id = $1`, workspaceID)
}
