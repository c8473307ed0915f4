package redact

import "strings"

// isAppPassword reports whether s starts with four groups of four random letters.
func isAppPassword(s string) bool {
	unspoken := 0
	for i := 0; i < 20; i += 5 {
		if skip(s[:min(len(s), i+5)], i, isLower) != i+4 || i < 15 && at(s, i+4) != ' ' {
			return false
		}
		if !strings.ContainsAny(s[i:i+4], "aeiouy") || strings.ContainsAny(s[i:i+4], "jqxz") {
			unspoken++
		}
	}
	return unspoken > 0 && !isAlnum(at(s, 20))
}

// wordList finds a passphrase or a wallet's seed: four or more lower-case or
// made-up words, few of them ordinary, that end their clause.
func wordList(s string, start int) secret {
	end := skip(ahead(s, start), start, func(c byte) bool { return isAlnum(c) || c == ' ' })
	text := strings.TrimRight(s[start:end], " ")
	words, plain := 0, 0
	for word := range strings.FieldsSeq(text) {
		if words++; joiners.has(word) || !all(word, isLower) && !isNoName(word) {
			return secret{}
		} else if isOrdinary(word) {
			plain++
		}
	}
	if words < 4 || words < 12 && plain > 1 && !isQuote(at(s, end)) || isName(at(s, end)) {
		return secret{}
	}
	return secret{start, start + len(text), "a passphrase"}
}

// ratePhrase tells a passphrase from a label or a message.
func ratePhrase(s string) rating {
	words, plain := 0, 0
	for word := range strings.FieldsSeq(s) {
		word = strings.TrimRight(word, ".,:!?")
		if words++; secretWords.hasPieceOf(word) || !all(word, isAlnum) && rate(word) < madeUp {
			return harmless
		} else if isOrdinary(word) {
			plain++
		}
	}
	if 3*plain > words || s[0] == ' ' || isUpper(s[0]) && !has(s, isDigit) {
		return harmless
	}
	return wordLike
}
