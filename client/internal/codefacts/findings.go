package codefacts

import "context"

const findings = "finding:"

// Finding returns what [Library.KeepFinding] last kept under the key, or nil.
func (l *Library) Finding(ctx context.Context, key string) []byte {
	data, _ := l.lookup(ctx, findings+key)
	return data
}

// KeepFinding caches something that was slow to learn from git's history.
func (l *Library) KeepFinding(key string, data []byte) { l.store(findings+key, data) }
