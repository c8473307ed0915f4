package store

import (
	"context"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/internal/spell"
	"github.com/memo/memo/workspace"
)

const maxSkipReason = 500

// factInfo is all of a fact but its data.
type factInfo struct {
	key         string
	dataID      int64
	symbols     int
	damaged     bool
	skipped     string
	unusedSince int64
}

const factFields = "key, data_id, symbols, damaged, skipped, unused_since"

func factColumns(f *factInfo) scan.Into {
	return scan.Into{&f.key, &f.dataID, &f.symbols, &f.damaged, &f.skipped, &f.unusedSince}
}

// factsByKey returns those of the facts that are stored.
func (t *tx) factsByKey(workspaceID string, keys []string) (map[string]*factInfo, error) {
	facts, err := scan.All(t.Tx, factColumns, `SELECT `+factFields+` FROM facts WHERE workspace_id = $1 AND key = ANY($2)`, workspaceID, keys)
	byKey := make(map[string]*factInfo, len(facts))
	for i := range facts {
		byKey[facts[i].key] = &facts[i]
	}
	return byKey, err
}

// MissingFacts returns the keys that must be uploaded before a snapshot can use
// them. A fact that is soon to be collected is among them.
func (s *Store) MissingFacts(ctx context.Context, c *Caller, in api.FactKeys) (api.FactKeys, error) {
	return read(ctx, s, func(t *tx) (api.FactKeys, error) {
		stored, err := t.factsByKey(c.workspace, in.Keys)
		missing := []string{}
		for _, key := range in.Keys {
			if f := stored[key]; f == nil || f.unusedFor(t.now, factGrace-uploadTime) {
				missing = append(missing, key)
				stored[key] = &factInfo{} // name it once
			}
		}
		return api.FactKeys{Keys: missing}, err
	})
}

// FetchFacts returns those of the facts that are stored.
func (s *Store) FetchFacts(ctx context.Context, c *Caller, in api.FactKeys) (out api.FactBatch, err error) {
	out.Facts, err = read(ctx, s, func(t *tx) ([]api.Fact, error) {
		return scan.All(t.Tx, func(f *api.Fact) scan.Into { return scan.Into{&f.Key, &f.Data, &f.Symbols, &f.Damaged, &f.Skipped} },
			`SELECT f.key, d.data, f.symbols, f.damaged, f.skipped FROM facts f JOIN fact_data d ON d.id = f.data_id
			WHERE f.workspace_id = $1 AND f.key = ANY($2)`, c.workspace, in.Keys)
	})
	return out, err
}

// AddFacts stores the facts that are new, and renews the others.
func (s *Store) AddFacts(ctx context.Context, c *Caller, in api.FactBatch) (api.Empty, error) {
	slices.SortStableFunc(in.Facts, func(a, b api.Fact) int { return strings.Compare(a.Key, b.Key) })
	facts := slices.CompactFunc(in.Facts, func(a, b api.Fact) bool { return a.Key == b.Key })
	keys := make([]string, len(facts))
	for i, f := range facts {
		if err := checkToken("a fact's key", f.Key); err != nil {
			return api.Empty{}, err
		}
		keys[i] = f.Key
	}
	return writeBound(ctx, s, c, func(t *tx) (api.Empty, error) {
		if err := t.checkCanSync(c); err != nil {
			return api.Empty{}, err
		}
		stored, err := t.factsByKey(c.workspace, keys)
		for i := 0; err == nil && i < len(facts); i++ {
			if f := stored[facts[i].Key]; f != nil {
				err = t.markUnused(c.workspace, f, 0)
			} else {
				err = t.insertFact(c.workspace, &facts[i])
			}
		}
		return api.Empty{}, err
	})
}

func (t *tx) insertFact(workspaceID string, f *api.Fact) error {
	var dataID int64
	if _, err := t.Get(scan.Into{&dataID}, `INSERT INTO fact_data (data) VALUES ($1) RETURNING id`, f.Data); err != nil {
		return err
	}
	return t.Exec(`INSERT INTO facts (workspace_id, key, data_id, symbols, damaged, skipped) VALUES ($1, $2, $3, $4, $5, $6)`,
		workspaceID, f.Key, dataID, f.Symbols, f.Damaged, spell.Head(workspace.CleanText(f.Skipped), maxSkipReason))
}
