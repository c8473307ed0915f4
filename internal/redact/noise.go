package redact

import "strings"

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

// isGenerated reports whether s is what a password manager makes: both cases, hardly
// a word, and marks that mean nothing even where they look like code.
func isGenerated(s string) bool {
	if len(s) < 10 || !has(s, isUpper) || !has(s, isLower) || strings.ContainsAny(s, ` \`) || containsAny(s, "a-z", "A-Z", "${", "://", "xxxx", "XXXX", "...", "***", "redacted") {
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

// isScrambled is isJumble for a short run of letters and digits, which must then hold no word at all.
func isScrambled(s string) bool {
	count := 0
	for piece := range pieces(s) {
		if count++; isLetter(piece[0]) && (len(piece) > 3 || len(piece) > 1 && (isOrdinary(piece) || numbered.has(piece))) {
			return false
		}
	}
	return count >= 4 && len(s) >= 7 && all(s, isAlnum) && has(s, isUpper) && has(s, isLower) && has(s, isDigit)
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

// isLeet reports whether s reads as words once its digits are taken for the
// vowels that they resemble: Sw1tchb0ard.
func isLeet(s string) bool {
	var plain [40]byte
	if suffix := s[strings.LastIndexAny(s, "-x")+1:]; len(s) > len(plain) || isDigit(at(s, 0)) && isDigit(at(s, 2)) || len(suffix) >= 7 && all(suffix, isHex) {
		return false
	}
	swapped, word := 0, 0
	for i := 0; i < len(s); i++ {
		if plain[i] = s[i]; isUpper(s[i]) || !isAlnum(at(s, i-1)) {
			word = i
		}
		end := skip(s, i, func(c byte) bool { return oneOf(c, "0134") })
		if end > i && end-i <= 2 && isLetter(at(s, i-1)) && !numbered.has(s[word:i]) && goesOnAsWord(s, i, end) {
			for swapped++; i < end; i++ {
				plain[i] = "oi-ea"[s[i]-'0']
			}
			i--
		}
	}
	if swapped == 0 || swapped == 1 && !has(s, isUpper) {
		return false
	}
	spoken, other := 0, 0
	for piece := range pieces(string(plain[:len(s)])) {
		if isSpoken(piece) && isLower(piece[1]) {
			spoken += len(piece)
		} else if isLetter(piece[0]) {
			other += len(piece)
		}
	}
	return spoken >= 6 && other <= 2 && !isNoise(string(plain[:skip(s, 0, isAlnum)]))
}

// goesOnAsWord tells the digits s[start:end] of Tenn1s and b33 from those of Conv1d and C14N.
func goesOnAsWord(s string, start, end int) bool {
	if next := at(s, end); !isLower(next) {
		return isUpper(next) && end-start == 2 && s[start] == s[start+1] && isLower(s[start-1])
	}
	return isLower(at(s, end+1)) || !oneOf(s[end], "dfijkuvx")
}
