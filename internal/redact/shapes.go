package redact

import "strings"

// shape is a token that announces itself: a prefix, then at least min bytes.
type shape struct {
	prefix string
	min    int
	body   func(byte) bool
}

// shapes is indexed by the first byte of the prefix. It is static data, which
// costs nothing at start-up.
var shapes = [128][]shape{
	'A': {{"AKIA", 16, isAlnum}, {"ASIA", 16, isAlnum}, {"AIza", 35, isName}, {"AGE-SECRET-KEY-1", 50, isAlnum}, {"ATATT3", 40, isBase64}},
	'G': {{"GOCSPX-", 24, isName}},
	'S': {{"SG.", 60, isDotted}},
	'd': {{"dop_v1_", 40, isAlnum}, {"doo_v1_", 40, isAlnum}, {"dckr_pat_", 24, isName}, {"dapi", 32, isHex}, {"dp.pt.", 40, isAlnum}, {"dp.st.", 40, isDotted}},
	'f': {{"figd_", 36, isName}},
	'g': {
		{"ghp_", 20, isAlnum}, {"gho_", 20, isAlnum}, {"ghu_", 20, isAlnum}, {"ghs_", 20, isDotted}, {"ghr_", 20, isAlnum},
		{"github_pat_", 22, isName}, {"glpat-", 20, isDotted}, {"glrt-", 20, isDotted}, {"gldt-", 20, isName}, {"glptt-", 20, isName},
		{"glsa_", 32, isName}, {"gsk_", 40, isAlnum},
	},
	'h': {{"hf_", 30, isAlnum}, {"hvs.", 24, isName}, {"hooks.slack.com/services/", 30, isBase64}},
	'l': {{"lin_api_", 32, isAlnum}},
	'm': {{"memo_key_", 26, isAlnum}, {"memo_inv_", 26, isAlnum}, {"memo_join_", 26, isAlnum}},
	'n': {{"npm_", 30, isAlnum}, {"ntn_", 40, isAlnum}, {"nfp_", 32, isAlnum}},
	'p': {{"pypi-Ag", 40, isName}, {"pplx-", 40, isAlnum}, {"pscale_pw_", 32, isName}, {"pscale_tkn_", 32, isName}},
	'r': {{"rk_live_", 16, isAlnum}, {"rk_test_", 16, isAlnum}, {"r8_", 36, isAlnum}, {"rubygems_", 48, isHex}},
	's': {
		{"sk-", 20, isName}, {"sk_live_", 16, isAlnum}, {"sk_test_", 16, isAlnum}, {"shpat_", 32, isHex}, {"shpss_", 32, isHex},
		{"sbp_", 40, isAlnum}, {"sb_secret_", 24, isName}, {"sntrys_", 40, isBase64}, {"sq0atp-", 22, isName}, {"sq0csp-", 40, isName},
	},
	't': {{"tskey-", 24, isName}},
	'w': {{"whsec_", 24, isBase64}},
	'x': {
		{"xoxb-", 10, isName}, {"xoxp-", 10, isName}, {"xoxa-", 10, isName}, {"xoxr-", 10, isName}, {"xoxs-", 10, isName},
		{"xoxe-", 10, isName}, {"xapp-", 20, isName}, {"xai-", 40, isAlnum}, {"xprv", 100, isAlnum},
	},
	'y': {{"ya29.", 24, isDotted}},
}

// atWord finds a secret that starts at, or is announced by, the word s[i:end].
func atWord(s string, i, end int) span {
	word := s[i:end]
	switch {
	case word == "Bearer" || word == "bearer":
		start := skip(s, end, isBlank)
		if stop := tokenEnd(s, start, isBase64); start > end && stop-start >= 12 && looksRandom(s[start:stop]) {
			return span{start, stop}
		}
	case strings.HasPrefix(word, "eyJ"):
		return jwt(s, i)
	case len(word) == 64 || len(word) == 66:
		if secret := walletKey(s, i, end); secret.end > 0 {
			return secret
		}
	}
	// A prefix is either inside a long word or ends at a separator.
	if len(word) >= 20 || end < len(s) && isDotted(s[end]) {
		return providerToken(s, i)
	}
	return span{}
}

func providerToken(s string, i int) span {
	for _, shape := range shapes[s[i]] {
		if !strings.HasPrefix(s[i:], shape.prefix) {
			continue
		}
		start := i + len(shape.prefix)
		// A bounded look keeps a long run of false prefixes linear.
		body := s[start:tokenEnd(s[:min(len(s), start+256)], start, shape.body)]
		if len(body) >= shape.min && !isPhrase(body) {
			return span{i, tokenEnd(s, start, shape.body)}
		}
	}
	return span{}
}

// isPhrase reports whether s is short words joined up, as in sk-fading-circle-wrapper.
func isPhrase(s string) bool {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(word) > 15 || len(word) > 3 && !all(word, isLower) {
			return false
		}
	}
	return true
}

// tokenEnd is skip, but leaves a sentence its full stop.
func tokenEnd(s string, i int, in func(byte) bool) int {
	return i + len(strings.TrimRight(s[i:skip(s, i, in)], "."))
}

func jwt(s string, i int) span {
	end := tokenEnd(s, i, isDotted)
	if end-i < 30 || end-i < longValue && !strings.Contains(s[i:end], ".") {
		return span{}
	}
	return span{i, end}
}

// walletKey finds 32 bytes of hex that the words before them call a key. By
// shape alone they could as well be a SHA-256 or a transaction.
func walletKey(s string, i, end int) span {
	digits := strings.TrimPrefix(s[i:end], "0x")
	if len(digits) != 64 || !all(digits, isHex) {
		return span{}
	}
	before := s[max(0, i-48):i]
	before = strings.ToLower(before[strings.LastIndexByte(before, '\n')+1:])
	if lastOf(before, "priv", "wallet", "secret", "signer", "signing", "seed", "key", "pk") >
		lastOf(before, "hash", "sha", "tx", "transaction", "commit", "digest", "nonce", "public key", "publickey", "pubkey", "cache key", "cachekey") {
		return span{i, end}
	}
	return span{}
}

// lastOf returns where the last of the words ends in s, or 0.
func lastOf(s string, words ...string) int {
	last := 0
	for _, word := range words {
		if i := strings.LastIndex(s, word); i >= 0 {
			last = max(last, i+len(word))
		}
	}
	return last
}

// keyBlock finds a PEM or PGP private key, also one whose end was cut off.
func keyBlock(s string, i int) span {
	const begin, dashes = "-----BEGIN ", "-----"
	label, _, closed := strings.Cut(s[i+len(begin):min(len(s), i+64)], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	start := i + len(begin) + len(label) + len(dashes)
	body, _, _ := strings.Cut(s[start:], dashes)
	if footer := "-----END " + label + dashes; strings.HasPrefix(s[start+len(body):], footer) {
		if keyMaterialEnd(body, len(body)) == 0 && !strings.Contains(body, "\n") {
			return span{} // prose that names both lines
		}
		return span{i, start + len(body) + len(footer)}
	}
	if end := keyMaterialEnd(body, 128); end > 0 {
		return span{i, start + end}
	}
	return span{}
}

// keyMaterialEnd returns the end of the long base64 runs that start within gap
// bytes of the start of body and follow each other closely.
func keyMaterialEnd(body string, gap int) int {
	end := 0
	for i := 0; i < len(body) && i-end <= gap; {
		stop := skip(body, i, isBase64)
		if run := body[i:stop]; len(run) >= 16 && has(run, isUpper) && !strings.Contains(run, ".") {
			end = stop
		}
		i = stop + 1
	}
	return end
}

// urlCredential finds the password of the URL whose "://" is at i, or a token
// that stands in the user's place.
func urlCredential(s string, i int) span {
	start := i + len("://")
	end := skip(s, start, func(c byte) bool { return c > ' ' && c != '/' && c != '"' && c != '`' })
	at := strings.LastIndexByte(s[start:end], '@')
	if at < 0 {
		return span{}
	}
	user, password, _ := strings.Cut(s[start:start+at], ":")
	switch {
	case len(user) >= 20 && all(user, isName) && looksRandom(user):
		return span{start, start + at}
	case password == "" || isPlaceholder(password):
		return span{}
	}
	return span{start + len(user) + 1, start + at}
}
