package terms

// IsStopWord reports whether a lower-case word is mere English grammar. Some
// are left out because they carry meaning in notes on code: before, after, up,
// down, once.
func IsStopWord(w string) bool {
	switch w {
	case "a", "about", "again", "all", "also", "am", "an", "and", "any", "are", "as", "at",
		"be", "because", "been", "being", "both", "but", "by", "can", "cannot", "could",
		"did", "do", "does", "doing", "during", "each", "for", "from", "had", "has", "have", "having",
		"he", "her", "here", "hers", "herself", "him", "himself", "his", "how",
		"i", "if", "in", "into", "is", "it", "its", "itself", "just", "me", "might", "more", "most", "must", "my", "myself",
		"no", "nor", "not", "of", "on", "or", "other", "our", "ours", "ourselves",
		"shall", "she", "should", "so", "some", "such", "than", "that", "the", "their", "theirs", "them", "themselves",
		"then", "there", "these", "they", "this", "those", "through", "to", "too", "us", "very",
		"was", "we", "were", "what", "when", "where", "which", "while", "who", "whom", "whose", "why", "will", "with", "would",
		"you", "your", "yours", "yourself":
		return true
	}
	return false
}

// isFiller lists the stems with which tasks are asked, whatever their subject.
func isFiller(stem string) bool {
	switch stem {
	case "add", "after", "anyth", "befor", "chang", "code", "find", "fix", "get", "give", "go", "help", "implement", "keep", "let", "like",
		"look", "make", "mani", "much", "need", "new", "now", "onli", "out", "pleas", "see", "someth", "still", "thing", "tri", "up",
		"updat", "use", "want", "way", "work":
		return true
	}
	return false
}

// baseForm undoes the irregular inflections that a suffix stemmer cannot.
func baseForm(w string) string {
	switch w {
	case "began", "begun":
		return "begin"
	case "broke", "broken":
		return "break"
	case "built":
		return "build"
	case "caught":
		return "catch"
	case "children":
		return "child"
	case "chose", "chosen":
		return "choose"
	case "found":
		return "find"
	case "froze", "frozen":
		return "freeze"
	case "gave", "given":
		return "give"
	case "got", "gotten":
		return "get"
	case "grew", "grown":
		return "grow"
	case "held":
		return "hold"
	case "hid", "hidden":
		return "hide"
	case "hung":
		return "hang"
	case "indices":
		return "index"
	case "kept":
		return "keep"
	case "lost":
		return "lose"
	case "made":
		return "make"
	case "overridden", "overrode":
		return "override"
	case "paid":
		return "pay"
	case "ran":
		return "run"
	case "rebuilt":
		return "rebuild"
	case "rewritten", "rewrote":
		return "rewrite"
	case "sent":
		return "send"
	case "shown":
		return "show"
	case "took", "taken":
		return "take"
	case "threw", "thrown":
		return "throw"
	case "wrote", "written":
		return "write"
	}
	return w
}
