package journal

import "time"

// An MCP server may outlive a clear, and then knows only its first session's id. A
// clear ends one session and starts the next moments later, which links the two.

const (
	clearedFile, nextFile = "cleared.json", "next.json"
	clearTakes            = 15 * time.Second
)

type link struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
}

// Cleared notes that a session has ended in a clear.
func Cleared(stateDir, id string) error {
	return Session(stateDir).Save(clearedFile, link{version, id, time.Now()})
}

// Follows notes that a session has started from a clear.
func Follows(stateDir, id string) error {
	var last link
	if !Session(stateDir).Load(clearedFile, &last) || time.Since(last.Time) > clearTakes || last.ID == id {
		return nil
	}
	return Of(stateDir, last.ID).Save(nextFile, link{version, id, time.Now()})
}

// Current returns the session that has taken the place of id, or else id. It ignores
// clears from before since, as those ended an earlier run of a resumed session.
func Current(stateDir, id string, since time.Time) string {
	var next link
	for Of(stateDir, id).Load(nextFile, &next) && next.Time.After(since) {
		id, since = next.ID, next.Time
	}
	return id
}
