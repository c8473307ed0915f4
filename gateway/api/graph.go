package api

// SnapshotID names a snapshot of the repo in RepoHeader.
type SnapshotID struct {
	Commit string `json:"commit"`
	// Scope is a digest of the include set and the extractors' versions.
	Scope string `json:"scope"`
}

// SnapshotInfo answers GET W/snapshots/{commit}?scope=SCOPE.
type SnapshotInfo struct {
	SnapshotID
	Include []string `json:"include,omitempty"`
	Symbols int      `json:"symbols"`
	// Files counts source files with facts, leaving out manifests (whose key
	// starts with ManifestPrefix) and what was skipped.
	Files   int           `json:"files"`
	Damaged int           `json:"damaged"`
	Skipped int           `json:"skipped"`
	Named   []SkippedFile `json:"skipped_files"` // the first hundred
}

// SkippedFile is a file that yields no facts.
type SkippedFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
