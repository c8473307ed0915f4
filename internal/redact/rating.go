package redact

import "strings"

// rating is how much a value looks like a secret, whatever its place.
type rating int

const (
	harmless rating = iota // a placeholder, a reference, a path, a version, an ordinary word
	nameLike               // could well be an identifier or an adjective: SuperUser, lightning
	wordLike               // other words, or digits: postgres, correct-horse-battery
	madeUp                 // as people make up passwords: hunter2, Tr0ub4dor&3
	random                 // as programs make keys
	never                  // a bar that no value reaches
)

// barIf is a low bar where the place is plain, and the usual one elsewhere.
func barIf(plain bool, low rating) rating {
	if plain {
		return low
	}
	return madeUp
}

func rate(s string) rating {
	s = s[:min(len(s), reach)]
	switch {
	case isGenerated(s) && !isRandom(s):
		return madeUp
	case len(s) < 3 || !has(s, isAlnum) || isPlaceholder(s) || isLocation(s):
		return harmless
	case isRandom(s):
		return random
	case isTerm(s):
		return nameLike
	case favourites.has(s), isLeet(s):
		return madeUp
	case strings.Contains(s, " "):
		return ratePhrase(s)
	case isFigure(s):
		return harmless
	}
	// Sigils and marks around a name: $name, @name, *name, name!
	if core := strings.TrimRight(strings.TrimLeft(s, "$@:*&!#%=~.-"), "!?*:^~@"); core != s && all(core, isDotted) {
		switch r := rate(core); {
		case r >= madeUp || s == core+"!" && r == nameLike && has(core, isDigit):
			return madeUp
		case s[0] == at(core, 0):
			return r
		}
		return harmless
	}
	if all(s, func(c byte) bool { return isDotted(c) || c == '/' || c == ':' || c >= 0x80 }) {
		return rateWords(s)
	}
	switch {
	case isPattern(s), !strings.ContainsAny(s, "!@#$%^&*+?~=") && (!has(s, isDigit) || !has(s, isUpper)):
		return harmless
	case len(s) < 6:
		return wordLike
	}
	return madeUp
}

// rateWords rates letters and digits, joined as in a name, a path or a host.
func rateWords(s string) rating {
	var words, plain, digits int
	var last string
	for piece := range pieces(s) {
		switch {
		case standIns.has(piece) && (!has(s, isDigit) || isPlaceholder(piece)):
			return harmless
		case isDigit(piece[0]) && isTermNumber(last, piece, words):
			plain++
		case isDigit(piece[0]):
			digits += len(piece)
		case isOrdinary(piece):
			words, plain = words+1, plain+1
		default:
			words++
		}
		if last = piece; digits == 1 && isDigit(piece[0]) && piece[0] <= '2' && plain >= words && strings.HasSuffix(s, piece) && !strings.Contains(s, "-") {
			return nameLike // password1 is a favourite, and also a form's field
		}
	}
	tail := s[strings.LastIndexAny(s, "./:")+1:]
	switch {
	case !has(s, isLower) && strings.Contains(s, "_") && digits < 3:
		return harmless // a constant
	case tail != s && (digits < 2 || all(tail, isLetter)) && (!has(s, isDigit) || !has(tail, isUpper) || isLower(s[0]) || isOrdinary(last)):
		return harmless // a field, a file, a host
	case digits == 1 && words > 1 && isUpper(last[0]) && isOrdinary(last):
		return nameLike // Web3Credentials
	case digits > 0 && words > 0 && len(s) >= 6 && (digits > 1 || !strings.ContainsAny(s, "-_") || words > 1 && isUpper(s[0]) && has(s, isLower)):
		return madeUp
	case digits > 0 && (plain < max(words, 1) || words > 1 && strings.Contains(s, "-")):
		return wordLike
	case plain >= words || words > 1 && secretWords.has(last) || has(s, func(c byte) bool { return c >= 0x80 }):
		return harmless
	case words > 1 && (2*plain >= words || has(s, isUpper) || words == 2 && (strings.Contains(s, "_") || readsAsEnglish(last))):
		return nameLike
	case words == 1 && (isUpper(s[0]) || readsAsEnglish(s) && s != "postgres"):
		return nameLike
	}
	return wordLike
}

// isTermNumber reports whether a number belongs to the word before it, which is
// the last of count words: SHA256, X509, PrivateKey768.
func isTermNumber(word, number string, count int) bool {
	if len(word) == 1 {
		return sizes.has(number) || len(number) > 1 && oneOf(toLower(word[0]), "pxvhs")
	}
	return numbered.has(word) || count > 1 && sizes.has(number)
}
