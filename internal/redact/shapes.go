package redact

import "strings"

// shortestToken is the length below which no token is known by its shape.
const shortestToken = 18

// byShape finds a token that starts with the word s[start:end].
func byShape(s string, start, end int) secret {
	word, next := s[start:end], at(s, end)
	if len(word) < shortestToken && !oneOf(next, "_-.~:/|") {
		return secret{}
	}
	if next == ':' && isDigit(word[0]) && at(s, start-1) == ':' && list(" 5432 5433 6432 ").has(word) {
		return inPgpass(s, end)
	}
	if strings.HasPrefix(s[start:], puttyLines) {
		return puttyKey(s, start)
	}
	if !isBare(at(s, start+shortestToken-1)) {
		return secret{}
	}
	if hit := byPrefix(s, start, end); hit.found() {
		return hit
	}
	what, stop := byLayout(ahead(s, end), start, end)
	if what == "" {
		return secret{}
	}
	if stop-start > reach/2 {
		stop = tokenEnd(s, start, isDotted)
	}
	return secret{start, stop, what}
}

func byPrefix(s string, start, end int) secret {
	for _, shape := range shapes[s[start]] {
		if !strings.HasPrefix(s[start:], shape.prefix) {
			continue
		}
		// A short prefix turns up by chance inside base64 and hashes.
		if len(shape.prefix) <= 4 && start+len(shape.prefix) < end && (oneOf(at(s, start-1), "+/-_") || oneOf(at(s, end), "+=")) {
			continue
		}
		from := start + len(shape.prefix)
		body := s[from:tokenEnd(ahead(s, from), from, shape.body)]
		if len(body) >= shape.min && isTokenBody(shape, body) && !isPlaceholder(body) && (shape.prefix != "key-" || !isName(at(s, start-1))) {
			return secret{start, tokenEnd(s, from, shape.body), shape.what}
		}
	}
	return secret{}
}

// isTokenBody tells a token from a name that starts as one does: sk-fading-circle-wrapper.
func isTokenBody(shape shape, body string) bool {
	if strings.Trim(body, "ACGT") == "" || strings.Count(body, "-") > len(body)/4 {
		return false // DNA, or short words
	}
	switch {
	case len(shape.prefix) <= 3 && !strings.ContainsAny(shape.prefix, "_-"):
		return isRandom(body) && has(body, func(c byte) bool { return isUpper(c) || isDigit(c) })
	case isRandom(body):
		return true
	case has(body, isDigit): // made up by hand, or short
		return len(shape.prefix) > 3 || all(body, isAlnum) || has(body, isUpper) || countOf(body, isDigit) > 3
	}
	return all(body, isAlnum) && !standIns.hasPieceOf(body)
}

// byLayout finds a token that has no prefix of its own, and returns its end.
func byLayout(s string, start, end int) (what string, stop int) {
	word := s[start:end]
	stop = tokenEnd(s, start, isDotted)
	token, rest := s[start:stop], s[end:stop]
	switch number := strings.TrimPrefix(word, "bot"); {
	case strings.HasPrefix(word, "eyJ") && len(token) >= 30 && (strings.Count(token, ".") >= 2 || strings.HasPrefix(word, "eyJrIjoi") || strings.HasPrefix(word, "eyJhbGci") && len(token) > 100):
		return "a JSON web token", stop
	case strings.HasPrefix(rest, ".atlasv1.") && len(rest) > 60:
		return "a Terraform token", stop
	case len(word) == 32 && strings.HasPrefix(rest, "-us") && len(rest) <= 5 && isDigit(rest[len(rest)-1]):
		return "a Mailchimp key", stop
	case len(token) == 40 && strings.HasSuffix(token, "_mmk"):
		return "a MaxMind key", stop
	case len(word) >= 24 && len(word) <= 26 && oneOf(word[0], "MNO") && len(rest) >= 35 && rest[0] == '.' && rest[7] == '.' && isRandom(token):
		return "a Discord token", stop
	case len(token) == 5 && token[4] == 'Q' && isDigit(token[3]) && at(s, stop) == '~':
		if stop = tokenEnd(s, start, func(c byte) bool { return isDotted(c) || c == '~' }); stop-start >= 37 {
			return "an Azure client secret", stop
		}
	case len(number) >= 8 && !isName(at(s, start-1)) && all(number, isDigit) && (strings.HasPrefix(s[end:], ":A") || at(s, end) == '|'):
		if stop = skip(s, end+1, isName); stop-end > 27 && stop-end <= 41 && isRandom(s[end+1:stop]) {
			return "a bot's or an app's token", stop
		}
	case len(word) == 64 || len(word) == 66:
		if isWalletKey(s, start, end) {
			return "a private key", end
		}
	case len(word) >= 24 && isNoise(word) && (strings.HasSuffix(s[:start], "hooks/") || strings.HasSuffix(s[:start], "hook/")):
		return "a webhook's secret", end
	case !isName(at(s, start-1)) && oneOf(at(s, end), "_-"):
		// Many services start a key with what it is for: acme_live_…, acme_pat_….
		stop = skip(s, start, isName)
		tail := skipBack(s, stop, isAlnum)
		if label := s[start:tail]; stop-tail >= 24 && len(label) <= 24 && at(s, stop) != '/' && isNoise(s[tail:stop]) && namesKey(label) {
			return "a key or token", stop
		}
	}
	return "", 0
}

func namesKey(label string) bool {
	return strings.HasSuffix(label, "_") && list(" live sk pat secret apikey token tkn ").hasPieceOf(label) && !list(" pk pub pi cs seti ").hasPieceOf(label) ||
		label == "duffel_test_" || label == "shippo_test_"
}

// tokenEnd is skip, but leaves a sentence its full stop.
func tokenEnd(s string, i int, in func(byte) bool) int {
	return i + len(strings.TrimRight(s[i:skip(s, i, in)], "."))
}

func isEscaped(c byte) bool { return isBase64(c) || c == '%' || c == '@' }

// isWalletKey reports whether the nearest telling word before 32 bytes of hex
// calls them a key. By shape alone they could as well be a SHA-256.
func isWalletKey(s string, start, end int) bool {
	if digits := strings.TrimPrefix(s[start:end], "0x"); len(digits) != 64 || !all(digits, isHex) {
		return false
	}
	before := s[max(0, start-48):start]
	key := false
	for piece := range pieces(before[strings.LastIndexByte(before, '\n')+1:]) {
		if list(" private priv privkey wallet secret signer deployer pk ").has(piece) {
			key = true
		} else if idWords.has(piece) || list(" tx transaction nonce public pub ").has(piece) {
			key = false
		}
	}
	return key
}
