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

func rate(s string) rating {
	s = s[:min(len(s), reach)]
	switch {
	case isJumble(s) && !isRandom(s):
		return madeUp
	case len(s) < 3 || !has(s, isAlnum) || isPlaceholder(s) || isLocation(s):
		return harmless
	case isRandom(s):
		return random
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

// isPlaceholder reports whether s stands for a secret: ${TOKEN}, <key>, ab12****.
func isPlaceholder(s string) bool {
	if containsAny(s, "${", "$(", "{{", "#{", "%(", "%{", "<%", "***", "...", "…", "•", "xxxx", "XXXX", "redacted", "REDACTED", "$env:") {
		return true
	}
	switch first, last := s[0], s[len(s)-1]; {
	case first == '$' && !has(s, isLower), first == '#' && len(s) <= 9 && all(s[1:], isHex):
		return true
	case first == '%':
		return last == '%' || len(s) <= 4 || strings.Count(s, "%s")+strings.Count(s, "%v") > 0
	case oneOf(first, "<{[("):
		return oneOf(last, ">}])") || !has(s, isDigit)
	case len(s) > 4 && strings.EqualFold(s[:4], "your"), strings.HasPrefix(s, "ENC[") || strings.HasPrefix(s, "ENC(") || strings.HasPrefix(s, "__") && last == '_':
		return true
	}
	// A template such as sk-{id} or key_<name>.
	if open := strings.IndexAny(s, "{<"); open > 0 {
		end := skip(s, open+1, isDotted)
		return !isAlnum(s[open-1]) && (end == len(s) || oneOf(s[end], "}>"))
	}
	return strings.Trim(s, "xX0-_") == "" && len(s) != 4
}

// isLocation reports whether s says where something is: a URL, a path, an address.
func isLocation(s string) bool {
	if strings.Contains(s, "://") || strings.HasPrefix(s, "arn:") || strings.HasPrefix(s, "urn:") ||
		strings.HasPrefix(s, "./") || strings.HasPrefix(s, "../") || strings.HasPrefix(s, "~/") || strings.HasPrefix(s[1:], `:\`) {
		return true
	}
	if user, host, ok := strings.Cut(s, "@"); ok && all(user, isBase64) && all(host, isDotted) {
		return strings.Contains(host, ".") && (isLower(host[len(host)-1]) || !has(host, isLetter))
	}
	if host, port, ok := strings.Cut(s, ":"); ok && all(host, isDotted) && !has(host, isUpper) && len(port) >= 2 && len(port) <= 5 && all(port, isDigit) {
		return true
	}
	if s[0] == '@' && strings.Contains(s, "/") && !has(s, isUpper) { // a package
		return true
	}
	if s[0] == '/' {
		return !isRandom(s) || !has(s, isUpper)
	}
	return len(s) == 42 && strings.HasPrefix(s, "0x") && all(s[2:], isHex) // an account on a blockchain
}

// isFigure reports whether s is a version, a range, a date, a quantity or a ticket.
func isFigure(s string) bool {
	if project, number, ok := strings.Cut(s, "-"); ok && len(project) <= 5 && all(project, isUpper) && all(number, isDigit) {
		return true
	}
	rest := strings.TrimLeft(s, "^~<>=v#+-")
	digits := skip(rest, 0, isDigit)
	switch after := rest[digits:]; {
	case digits == 0:
		return false
	case after == "":
		return rest != s || digits < 4
	case oneOf(after[0], ".:-/,") && (isDigit(at(after, 1)) || oneOf(at(after, 1), "x*")):
		return true
	case after[0] == '*' && digits == 1: // a grammar's repetition
		return true
	case rest[0] == '0' && after[0] == 'x':
		return all(after[1:], isHex)
	default:
		unit, _, _ := strings.Cut(strings.TrimLeft(after, "-+%"), "-")
		return unit == "" || units.has(unit)
	}
}

// isPattern reports whether s is a regular expression, a format, a call or a list of rules.
func isPattern(s string) bool {
	if s[0] == '^' && strings.ContainsAny(s, "[(") || strings.Contains(s, `\`) && strings.ContainsAny(s, "[+*") {
		return true
	}
	if containsAny(s, "a-z", "A-Z", "0-9", ".*", ".+", "%s", "%v", "%d", "%[", "{}", "()", "[]", "::", "->", ".#", "?.", "!.", "](", "})", "%}") {
		return true
	}
	if callee, _, ok := strings.Cut(s, "("); ok && s[len(s)-1] == ')' && all(callee, isDotted) && !isNoise(callee) && (isLower(at(callee, 0)) || !has(s, isDigit)) {
		return true
	}
	first := strings.IndexAny(s, "|,=")
	return s[0] == '\\' || first > 0 && (isOrdinary(s[:first]) || s[first] == '=' && first > 2 && rate(s[:first]) < madeUp && !isNoise(s[:first]))
}

// isRandom reports whether s is mostly runs of letters and digits that spell nothing.
func isRandom(s string) bool {
	if len(s) < 12 || !all(s, func(c byte) bool { return isBase64(c) || oneOf(c, "%:|") }) {
		return false
	}
	noise, total, singles := 0, 0, 0
	for i := 0; i < len(s); i++ {
		end := skip(s, i, isAlnum)
		if run := s[i:end]; has(run, isLetter) {
			if total += len(run); isNoise(run) {
				noise += len(run)
			}
			for piece := range pieces(run) {
				if len(piece) == 1 && len(run) > 6 {
					singles++
				}
			}
		}
		i = end
	}
	return noise >= 12 && 2*noise > total || singles >= 4 && total >= 16 && 8*singles > total || isUUID(s)
}

// isJumble reports whether s is what a password manager makes: both cases, hardly
// a word, and marks that mean nothing even where they look like code.
func isJumble(s string) bool {
	if len(s) < 10 || !has(s, isUpper) || !has(s, isLower) || strings.ContainsAny(s, ` \`) || containsAny(s, "a-z", "A-Z", "${", "://", "xxxx", "XXXX", "...", "***") {
		return false
	}
	count, size, spoken := 0, 0, 0
	for piece := range pieces(s) {
		if count, size = count+1, size+len(piece); len(piece) > 3 && isSpoken(piece) || ordinary.has(piece) && len(piece) > 2 {
			spoken += len(piece)
		}
	}
	return count >= 5 && 5*count >= 2*size && 5*spoken < 2*size && !isFigure(s)
}

func isUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && all(s, func(c byte) bool { return isHex(c) || c == '-' })
}

// isNoise reports whether a run of letters and digits is no name: it has few
// words that can be spoken, many numbers, or changes case all the time.
func isNoise(run string) bool {
	spoken, numbers, count, before := 0, 0, 0, ""
	for piece := range pieces(run) {
		switch count++; {
		case isDigit(piece[0]) && len(before) > 1 && len(piece) <= 5 && numbered.has(before), isSpoken(piece):
			spoken += len(piece)
		case isDigit(piece[0]):
			numbers++
		}
		before = piece
	}
	return len(run) >= 4 && (numbers > 2 || numbers == 2 && all(run, isHex) || 2*spoken < len(run) || len(run) >= 16 && 10*count > 3*len(run))
}

// isSpoken reports whether a piece has vowels enough to be a word.
func isSpoken(piece string) bool {
	vowels, consonants := 0, 0
	for i := range len(piece) {
		if consonants++; oneOf(toLower(piece[i]), "aeiouy") {
			vowels, consonants = vowels+1, 0
		} else if consonants > 4 {
			return false
		}
	}
	return len(piece) >= 3 && 7*vowels >= len(piece) || len(piece) == 2 && list(" to of is in id by on db ").has(piece)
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

// rateWords rates letters and digits, joined as in a name, a path or a host.
func rateWords(s string) rating {
	var words, plain, digits int
	var last string
	for piece := range pieces(s) {
		switch {
		case standIns.has(piece) && (!has(s, isDigit) || !all(s, isAlnum)):
			return harmless
		case isDigit(piece[0]) && (numbered.has(last) || len(last) == 1 && oneOf(toLower(last[0]), "pxvhs") && len(piece) > 1 || (words > 1 || len(last) == 1) && sizes.has(piece)):
			plain++
		case isDigit(piece[0]):
			digits += len(piece)
		case isOrdinary(piece):
			words, plain = words+1, plain+1
		default:
			words++
		}
		if last = piece; digits == 1 && isDigit(piece[0]) && piece[0] <= '2' && plain >= words && strings.HasSuffix(s, piece) {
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
	case digits > 0 && words > 0 && len(s) >= 6 && (digits > 1 || !strings.ContainsAny(s, "-_")):
		return madeUp
	case digits > 0 && plain < max(words, 1):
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
