// Package graph stores a workspace's facts and its repos' snapshots, and collects
// those that are no longer used. Facts are opaque here: clients link them.
package graph

import (
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

const maxSkipReason = 500

// Repo is one repo's graph within a transaction. Facts belong to its workspace, so
// their methods need no Key.
type Repo struct {
	*database.Tx
	Now            time.Time
	Workspace, Key string
}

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
func (r Repo) factsByKey(keys []string) map[string]*factInfo {
	facts := scan.All(r.Tx, factColumns, `SELECT `+factFields+` FROM facts WHERE workspace_id = $1 AND key = ANY($2)`, r.Workspace, keys)
	byKey := make(map[string]*factInfo, len(facts))
	for i := range facts {
		byKey[facts[i].key] = &facts[i]
	}
	return byKey
}

// MissingFacts returns the keys that must be uploaded before a snapshot can use
// them. A fact that is soon to be collected is among them.
func (r Repo) MissingFacts(keys []string) []string {
	stored := r.factsByKey(keys)
	missing := []string{}
	for _, key := range keys {
		if f := stored[key]; f == nil || f.unusedFor(r.Now, factGrace-uploadTime) {
			missing = append(missing, key)
			stored[key] = &factInfo{} // name it once
		}
	}
	return missing
}

// Facts returns those of the facts that are stored.
func (r Repo) Facts(keys []string) []protocol.Fact {
	return scan.All(r.Tx, func(f *protocol.Fact) scan.Into {
		return scan.Into{&f.Key, &f.Data, &f.Symbols, &f.Damaged, &f.Skipped}
	},
		`SELECT f.key, d.data, f.symbols, f.damaged, f.skipped FROM facts f JOIN fact_data d ON d.id = f.data_id
		WHERE f.workspace_id = $1 AND f.key = ANY($2)`, r.Workspace, keys)
}

// PrepareFacts checks a batch and drops its repeats, which needs no lock.
func PrepareFacts(facts []protocol.Fact) ([]protocol.Fact, error) {
	for _, f := range facts {
		if err := refusal.CheckToken("a fact's key", f.Key); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(facts, func(a, b protocol.Fact) int { return strings.Compare(a.Key, b.Key) })
	return slices.CompactFunc(facts, func(a, b protocol.Fact) bool { return a.Key == b.Key }), nil
}

// AddFacts stores the prepared facts that are new, and renews the others.
func (r Repo) AddFacts(facts []protocol.Fact) {
	keys := make([]string, len(facts))
	for i, f := range facts {
		keys[i] = f.Key
	}
	stored := r.factsByKey(keys)
	for i, key := range keys {
		if f := stored[key]; f != nil {
			r.markUnused(f, 0)
		} else {
			r.insertFact(&facts[i])
		}
	}
}

func (r Repo) insertFact(f *protocol.Fact) {
	var dataID int64
	r.Get(scan.Into{&dataID}, `INSERT INTO fact_data (data) VALUES ($1) RETURNING id`, f.Data)
	r.Exec(`INSERT INTO facts (workspace_id, key, data_id, symbols, damaged, skipped) VALUES ($1, $2, $3, $4, $5, $6)`,
		r.Workspace, f.Key, dataID, f.Symbols, f.Damaged, textfmt.Head(workspace.CleanText(f.Skipped), maxSkipReason))
}

func (r Repo) allFacts() []factInfo {
	return scan.All(r.Tx, factColumns, `SELECT `+factFields+` FROM facts WHERE workspace_id = $1`, r.Workspace)
}
