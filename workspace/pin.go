package workspace

import "time"

// PinVersion is the version of the hashing that pins use. A reader that meets
// a later one cannot check the evidence, and says so.
const PinVersion = 1

// Pin records what one piece of evidence looked like when it was checked.
type Pin struct {
	Version    int    `json:"v"`
	Commit     string `json:"commit,omitempty"`      // the writer's HEAD
	CommitTime int64  `json:"commit_time,omitempty"` // Unix seconds
	Dirty      bool   `json:"dirty,omitempty"`       // the files differed from Commit
	FileHash   string `json:"file_hash,omitempty"`   // with line ends normalized
	Blob       string `json:"blob,omitempty"`        // git's id for a file that it converts, as with LFS

	// A symbol.
	Fingerprint        string   `json:"fingerprint,omitempty"`
	FingerprintVersion int      `json:"fingerprint_v,omitempty"`
	Signature          string   `json:"signature,omitempty"`
	Line               int      `json:"line,omitempty"`
	Twins              []string `json:"twins,omitempty"` // the file's other symbols with this fingerprint

	// A range of lines.
	FirstLineHash string `json:"first_line_hash,omitempty"`
	LinesHash     string `json:"lines_hash,omitempty"`

	// Footprint is zero in older pins, and older readers pass over it.
	Footprint Footprint `json:"footprint,omitzero"`

	// Attested is when the command ran, or the user spoke.
	Attested time.Time `json:"attested,omitzero"`
}
