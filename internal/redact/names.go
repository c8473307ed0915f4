package redact

import "strings"

// kind is what a name says about its value.
type kind int

const (
	public   kind = iota
	maybeKey      // key, auth, sig: also a map's key or a mode, so only a random value counts
	token         // api_key, token, secret: a made-up value counts too
	password      // a plain word counts too, where it cannot be code or prose
	pin           // digits count
	login         // a password may be among the words or the arguments that follow
	user          // a password may be nearby
	header        // a scheme and a credential follow
	cookie        // names and values follow
)

// bar is the least that a value must look like a secret, given the least that
// its place asks of a password.
func (k kind) bar(place rating) rating {
	switch k {
	case password:
		return place
	case token:
		return max(place, madeUp)
	case maybeKey, header, cookie:
		return random
	}
	return never
}

// name is an identifier, a flag or a word of prose that ends in a telling noun.
type name struct {
	text, noun string
	start, end int
	kind       kind
}

type noun struct {
	word string
	kind kind
}

// nouns is indexed by the last letter.
var nouns = [26][]noun{
	'd' - 'a': {{"password", password}, {"passwd", password}, {"pswd", password}, {"pwd", password}, {"sessid", maybeKey}, {"sid", maybeKey}, {"jsessionid", maybeKey}, {"identified", password}, {"bind", login}},
	'c' - 'a': {{"mnemonic", password}, {"basic", maybeKey}, {"hmac", login}, {"keyspec", login}},
	'e' - 'a': {{"phrase", password}, {"passcode", password}, {"username", user}, {"code", maybeKey}, {"cookie", cookie}, {"signature", maybeKey}, {"authenticate", login}},
	'g' - 'a': {{"sig", maybeKey}},
	'h' - 'a': {{"auth", maybeKey}},
	'i' - 'a': {{"api", maybeKey}},
	'k' - 'a': {{"psk", password}, {"authtok", password}},
	'l' - 'a': {{"credential", token}},
	'n' - 'a': {{"token", token}, {"session", maybeKey}, {"authorization", header}, {"login", login}, {"admin", user}, {"pin", pin}, {"in", login}, {"connection", login}},
	'r' - 'a': {{"bearer", maybeKey}, {"user", user}},
	's' - 'a': {{"pass", token}, {"credentials", token}, {"creds", token}},
	't' - 'a': {{"secret", token}, {"crypt", login}, {"fernet", login}, {"root", user}, {"pat", maybeKey}, {"jwt", maybeKey}, {"salt", maybeKey}, {"connect", login}, {"account", login}},
	'w' - 'a': {{"pw", password}, {"psw", password}},
	'y' - 'a': {{"key", maybeKey}},
}

const (
	// variants may follow the noun: DB_PASSWORD_PROD, SECRET_KEY_BASE.
	variants list = " prod production staging stage dev test live old new base data value plain hex b confirmation admin ro rw "
	// owners have passwords, so DB_PASS is one and FIRST_PASS may not be.
	owners list = " db pg sql mysql postgres redis mongo rabbitmq smtp mail email ftp ssh ldap vpn wifi proxy admin root user default " +
		"store key keystore require bind master auth login become sudo my "
	// keyUses make a key or a secret one that grants access.
	keyUses list = " api secret access private priv signing sign encryption enc master account wallet license licence app application " +
		"client consumer shared preshared auth service subscription admin deploy jwt hmac session cookie webhook totp nextauth unseal recovery "
	// publicUses make a key or a token an identifier.
	publicUses list = " public hot sub pub publishable site cache idempotency partition primary foreign sort row object storage s routing map " +
		"index lookup hash gpg pgp host ssh kms dedup dedupe lock page next continuation cursor sync cancel cancellation resume " +
		"pagination design project issue redis websocket restore tracking message query trace unique " +
		"unexpected unknown illegal pad eos bos "
	// actions make a name that of a message, a switch or a route: ErrWrongPassword.
	actions list = " err er error msg label invalid wrong bad incorrect missing forgot reset change show hide has is use no ask " +
		"require requires need needs allow enable min max type kind event action route field method mode existing prompt generate gen check validate "
)

// nameEndingAt reads backwards from the end of a word.
func nameEndingAt(s string, end int) name {
	stop := skipBack(s, end, isDigit)
	n := nounEndingAt(s, stop)
	if n.kind == public {
		start := skipBack(s, stop, isLower)
		if start == stop {
			start = skipBack(s, stop, isUpper)
		} else if isUpper(at(s, start-1)) {
			start--
		}
		if !isName(at(s, start-1)) {
			return n
		}
		joint := skipBack(s, start, func(c byte) bool { return c == '_' || c == '-' })
		if n = nounEndingAt(s, joint); n.kind == public || n.kind >= login || start < stop && !variants.has(s[start:stop]) {
			return name{}
		}
	}
	n.start, n.end = skipBack(s, end, isName), end
	if at(s, n.start-1) == '\\' && oneOf(s[n.start], "nrt") {
		n.start++
	}
	n.text = s[n.start:end]
	if n.kind == password && actions.hasPieceOf(n.text) && n.text != "requirepass" {
		n.kind = token
	}
	return n
}

func nounEndingAt(s string, end int) name {
	if last := at(s, end-1); isLetter(last) {
		for _, noun := range nouns[toLower(last)-'a'] {
			if endsWith(s[:end], noun.word) {
				return name{noun: noun.word, kind: noun.qualified(s, end-len(noun.word))}
			}
		}
	}
	return name{}
}

// qualified adjusts the kind of the noun at start by the word before it.
func (n noun) qualified(s string, start int) kind {
	end := start
	if oneOf(at(s, end-1), "_-. ") {
		end--
	}
	from := skipBack(s, end, isLower)
	if from == end {
		from = skipBack(s, end, isUpper)
	} else if isUpper(at(s, from-1)) {
		from--
	}
	before := s[from:end]
	if n.word == "in" {
		if len(before) >= 3 && list(" log logs logged sign signs signed ").has(before) {
			return login
		}
		return public
	}
	glued := before != "" && end == start && isUpper(s[start]) == isUpper(s[start-1]) && at(s, from-1) != '\\'
	if glued && n.word == "crypt" && before != "b" {
		return public // encrypt
	}
	if glued && len(n.word) <= 4 && !owners.has(before) && !keyUses.has(before) && n.word != "pwd" && (n.word != "key" || len(before) < 4) {
		return public // bypass, oauth
	}
	inName := before != "" && at(s, end) != ' '
	switch n.word {
	case "pass":
		if inName && (owners.has(before) || at(s, end) == '_' && isUpper(s[start])) ||
			!inName && oneOf(at(s, start+len(n.word)), `":=`) && isLower(s[start]) && strings.Contains(s[max(0, start-60):start], "user") {
			return password
		}
	case "pwd": // also the working directory
		if !inName && at(s, start-1) != ';' || strings.EqualFold(before, "old") {
			return token
		}
	case "auth":
		if glued {
			return password // Redis's masterauth
		}
	case "jwt":
		if at(s, start+len(n.word)) == '.' {
			return login // jwt.sign(claims, "secret")
		}
	case "code": // only an OAuth grant or a function's key, in a URL
		if !oneOf(at(s, start-1), "?&") {
			return public
		}
	case "sid":
		if at(s, start+len(n.word)) != '=' {
			return public
		}
	case "api", "session": // DATADOG_API, _shop_session
		if !inName || at(s, end) != '_' || at(s, start+len(n.word)) != '=' {
			return public
		}
	case "pin": // also a verb, and a chip's leg
		if s[start:start+3] != "PIN" && !inName {
			return public
		}
	case "phrase":
		if !list(" pass seed recovery secret backup mnemonic ").has(before) {
			return public
		}
	case "signature", "sig":
		if !oneOf(at(s, start-1), "?&") && !list(" amz goog ").has(before) {
			return public // only one in a URL grants access
		}
	case "key", "secret", "token":
		switch {
		case publicUses.has(before), endsWith(s[:from], "public"):
			return public
		case inName && (n.word == "secret" && keyUses.has(before) || list(" api secret access auth refresh ").has(before)):
			return password // people make these up too
		case keyUses.has(before), list(" wifi fi wpa ").has(before):
			return token
		}
	}
	return n.kind
}

func (n name) speaksOfPassword() bool {
	return list(" password passwd pwd pw pass passcode credential credentials creds login in auth secret user username phrase psk ").has(n.noun)
}

// describe says what the name's value is, unless the name could be a secret too.
func (n name) describe() string {
	text := strings.Trim(n.text, "-")
	if len(text) > 48 || strings.EqualFold(text, n.noun) || rate(text) >= madeUp {
		return n.plainly()
	}
	return "the value of " + text
}

func (n name) plainly() string {
	switch {
	case n.kind == pin:
		return "a PIN"
	case n.noun == "secret":
		return "a secret"
	case n.kind == password && n.noun != "key" && n.noun != "token", n.noun == "pass":
		return "a password"
	}
	return "a key or token"
}
