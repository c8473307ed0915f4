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
	's' - 'a': {{"pass", token}, {"passwords", login}, {"credentials", token}, {"creds", token}},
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
	// stages make a pass one over some data.
	stages list = " first second third final last next each every single compiler llvm optimization optimisation analysis lowering render "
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
		start := pieceStart(s, stop)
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

// qualified adjusts the kind of the noun at start by what is around it.
func (n noun) qualified(s string, start int) kind {
	end := start
	if oneOf(at(s, end-1), "_-. ") {
		end--
	}
	from := pieceStart(s, end)
	before, next := s[from:end], at(s, start+len(n.word))
	inName := before != "" && at(s, end) != ' '
	glued := before != "" && end == start && isUpper(s[start]) == isUpper(s[start-1]) && at(s, from-1) != '\\'
	switch n.word {
	case "in":
		return n.kind.onlyIf(len(before) >= 3 && list(" log logs logged sign signs signed ").has(before))
	case "crypt": // and not encrypt
		return n.kind.onlyIf(!glued || before == "b")
	case "phrase":
		return n.kind.onlyIf(list(" pass seed recovery secret backup mnemonic ").has(before))
	case "code", "signature", "sig": // only one in a URL grants access
		return n.kind.onlyIf(oneOf(at(s, start-1), "?&") || list(" amz goog ").has(before))
	case "sid":
		return n.kind.onlyIf(!glued && next == '=')
	case "api", "session": // DATADOG_API, _shop_session
		return n.kind.onlyIf(inName && at(s, end) == '_' && next == '=')
	case "pin": // also a verb
		return n.kind.onlyIf(!glued && (inName || s[start:start+len(n.word)] == "PIN"))
	case "pwd": // also the working directory
		if !inName && at(s, start-1) != ';' || strings.EqualFold(before, "old") {
			return token
		}
		return password
	case "key", "secret", "token":
		return n.byUse(before, inName).onlyIf(!endsWith(s[:from], "public") && (!glued || len(before) >= 4 || n.word != "key" || keyUses.has(before)))
	}
	switch {
	case glued && len(n.word) <= 4 && !owners.has(before) && !keyUses.has(before):
		return public // bypass, oauth
	case n.word == "auth" && glued: // Redis's masterauth
		return password
	case n.word == "jwt" && next == '.': // jwt.sign(claims, "secret")
		return login
	case n.word == "pass" && inName && (owners.has(before) || at(s, end) == '_' && isUpper(s[start])):
		return password
	case n.word == "pass" && stages.has(before):
		return maybeKey
	case n.word == "pass" && !inName && oneOf(next, `":=`) && isLower(s[start]) && followsUser(s, start):
		return password
	}
	return n.kind
}

// byUse is the kind of a key, a secret or a token, given the word before it.
func (n noun) byUse(use string, inName bool) kind {
	switch {
	case publicUses.has(use):
		return public
	case inName && (n.word == "secret" && keyUses.has(use) || list(" api secret access auth refresh ").has(use)):
		return password // people make these up too
	case keyUses.has(use), list(" wifi fi wpa ").has(use):
		return token
	}
	return n.kind
}

func (k kind) onlyIf(telling bool) kind {
	if telling {
		return k
	}
	return public
}

// followsUser tells the "pass" of "user bob, pass X" from the verb.
func followsUser(s string, i int) bool { return strings.Contains(s[max(0, i-60):i], "user") }

func (n name) speaksOfPassword() bool {
	return list(" password passwd pwd pw pass passcode credential credentials creds login in auth secret user username phrase psk ").has(n.noun)
}

func (n name) isConstant() bool { return !has(n.text, isLower) }
func (n name) isCompound() bool { return len(n.text) > len(n.noun) }
func (n name) isFlag() bool     { return n.text[0] == '-' }

// endsPath tells acme/auth from the /password of a Windows command.
func (n name) endsPath(s string) bool { return at(s, n.start-1) == '/' && at(s, n.start-2) != ' ' }
