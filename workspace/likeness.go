package workspace

// Likeness is how one text stands to another. It is a hint for the writer, and
// never retires an item.
type Likeness string

// The likenesses.
const (
	Unrelated     Likeness = ""
	NearDuplicate Likeness = "near_duplicate"
	Contradiction Likeness = "likely_contradiction"
)
