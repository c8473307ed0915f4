package store

import (
	"time"

	"github.com/memo/memo/gateway/internal/database/scan"
)

const (
	keptSnapshots = 30 // for each repo, beside the reported one
	sweepInterval = 6 * time.Hour
	// factGrace is how long a fact that is in no snapshot stays.
	factGrace = 7 * day
	// uploadTime is how long a client has to use a fact that it was told the
	// gateway has.
	uploadTime = day

	// isReported holds for the snapshots at the reported commit of repo $2 in
	// workspace $1.
	isReported = `(commit_id IN (SELECT r.commit_id FROM reports r WHERE r.workspace_id = $1 AND r.repo = $2))`
)

// collect drops the repo's old snapshots, and now and then old operations and
// the facts that have long been in no snapshot.
func (t *tx) collect(c *Caller) error {
	err := t.Exec(`DELETE FROM snapshots WHERE workspace_id = $1 AND repo = $2 AND NOT `+isReported+`
		AND id NOT IN (SELECT id FROM snapshots WHERE workspace_id = $1 AND repo = $2 ORDER BY id DESC LIMIT $3)`,
		c.workspace, c.repo, keptSnapshots)
	if err != nil {
		return err
	}
	due, err := t.Get(scan.Into{new(int)}, `UPDATE workspaces SET swept = $2 WHERE id = $1 AND swept <= $3 RETURNING 1`,
		c.workspace, t.now.UnixMicro(), t.now.Add(-sweepInterval).UnixMicro())
	if !due {
		return err
	}
	if err := t.forgetOperations(c.workspace); err != nil {
		return err
	}
	return t.sweepFacts(c.workspace)
}

// sweepFacts marks the facts that no snapshot has, and deletes those whose mark
// has outlasted the grace period. Using a fact clears its mark.
func (t *tx) sweepFacts(workspaceID string) error {
	used, err := t.usedFacts(workspaceID)
	if err != nil {
		return err
	}
	facts, err := t.allFacts(workspaceID)
	for i := 0; err == nil && i < len(facts); i++ {
		switch f := &facts[i]; {
		case used[f.dataID]:
		case f.unusedSince == 0:
			err = t.markUnused(workspaceID, f, t.now.UnixMicro())
		case f.unusedFor(t.now, factGrace):
			err = t.ExecAll([]string{
				`DELETE FROM facts WHERE workspace_id = $2 AND key = $3`,
				`DELETE FROM fact_data WHERE id = $1`,
			}, f.dataID, workspaceID, f.key)
		}
	}
	return err
}

func (t *tx) usedFacts(workspaceID string) (map[int64]bool, error) {
	snapshots, err := scan.All(t.Tx, scan.Column[[]byte], `SELECT files FROM snapshots WHERE workspace_id = $1`, workspaceID)
	if err != nil {
		return nil, err
	}
	used := map[int64]bool{}
	for _, files := range snapshots {
		entries, err := decodeFiles(files)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			used[entry.dataID] = true
		}
	}
	return used, nil
}

// markUnused sets a fact's mark. Zero clears it.
func (t *tx) markUnused(workspaceID string, f *factInfo, since int64) error {
	if f.unusedSince == since {
		return nil
	}
	f.unusedSince = since
	return t.Exec(`UPDATE facts SET unused_since = $3 WHERE workspace_id = $1 AND key = $2`, workspaceID, f.key, since)
}

func (f *factInfo) unusedFor(now time.Time, d time.Duration) bool {
	return f.unusedSince != 0 && now.Sub(time.UnixMicro(f.unusedSince)) >= d
}
