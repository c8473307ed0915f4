package view

import (
	"encoding/json"
	"time"

	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/workspace/rank"
)

// Central returns [rank.Central] of the clone. That needs the whole graph, which a
// session's start cannot wait for, and changes slowly. So it is cached: a small repo
// renews it at each commit, another once a day, and a large one only when its graph is
// loaded anyway.
func (v *View) Central() map[string]float64 {
	const small, large, life = 500, 5000, 24 * time.Hour
	if v.Checkout == nil {
		return nil
	}
	var cached struct {
		Commit string
		Time   time.Time
		Places map[string]float64
	}
	key := "central " + v.RepoKey
	_ = json.Unmarshal(v.library.Finding(v.Ctx, key), &cached) // at first there is none
	if cached.Commit == v.Checkout.Head() {
		return cached.Places
	}
	files := v.repo.TrackedFiles(notefile.Dir).Len()
	if files > small && time.Since(cached.Time) < life {
		return cached.Places
	}
	if !v.source.graph.isLoaded() && files > large || !v.source.graph.isWithin(v, maxLinkedFiles) {
		return cached.Places
	}
	code, err := v.Graph()
	if err != nil {
		return cached.Places
	}
	cached.Commit, cached.Time, cached.Places = v.Checkout.Head(), time.Now(), rank.Central(code.Graph)
	data, _ := json.Marshal(cached) // its weights are finite
	v.library.KeepFinding(key, data)
	return cached.Places
}
