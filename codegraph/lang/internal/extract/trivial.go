package extract

// Trivial reports whether a body or value with these words is too slight to
// identify its symbol: `return false`, `return this.open`, `3`, nothing. Words
// are names and literals; keywords, punctuation and the receiver are not.
func Trivial(words []string) bool {
	const distinctive = 24 // bytes
	return len(words) == 0 || len(words) == 1 && len(words[0]) < distinctive
}
