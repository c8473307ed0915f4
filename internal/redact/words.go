package redact

// ordinary are the words that code and prose put where a password could stand:
// keywords, types, variables, and what is said about passwords.
const ordinary list = " " +
	// Keywords and types.
	"true false null nil none undefined void await async new return raise throw yield typeof lambda func function fn def self this " +
	"if else then not and or in is as break continue default const let var delete select import export from with while " +
	"string str text number int integer long bool boolean byte bytes bytea char chars varchar blob buffer binary any unknown never " +
	"object array list dict map set tuple type option optional field column json yaml xml uuid url uri " +
	// Variables.
	"raw plain plaintext cleartext clear hash digest salt cipher ciphertext value val input output data arg args argv param params " +
	"result res req request response body form payload config cfg conf opts options settings env environ environment " +
	"user username name email login account host path file filename line entry item answer reply prompt candidate guess attempt " +
	"latest workspace refresh write proceed unlock old current previous next other first second last temp tmp buf ctx src dst out id code credential credentials creds auth " +
	"header query cookie session bearer basic stdin stdout keyring keychain vault flag flags argument parameter variable attribute property " +
	// Stand-ins.
	"foo bar baz qux example sample dummy fake mock stub placeholder todo tbd fixme changeme something whatever test " +
	// Prose.
	"a an the it its that these those what which who where when how why of to for on at by off up no yes ok okay but so too also " +
	"are was were be been has have had can cannot will would must should may might does do did " +
	"my our your their his her here there elsewhere above below inside outside again only just still now always instead ever " +
	"same different both each every all one two per via see ask use enter type choose confirm check change reset forgot show hide " +
	"empty blank unset absent present missing valid invalid wrong right correct incorrect bad good fine weak strong short stale fresh " +
	"safe unsafe secure insecure public private hidden visible known lost gone sent kept read written shown given taken chosen stolen " +
	"random unique static dynamic auto manual mandatory necessary sensitive case lowercase uppercase ascii unicode hex numeric " +
	"shorter longer stronger weaker simpler gibberish garbage nonsense overkill legacy obsolete error failure success warning ready done skip ignore allow deny always local remote " +
	"length size min max minimum maximum policy authentication bcrypt scrypt argon ldap oauth sso jwt "

// joiners are the words that hold a sentence together, and so are in no passphrase.
const joiners list = " a an the to of in on by is for and or but so not with from at it if when before after without through until "

// secretWords are the words by which a name speaks of a secret.
const secretWords list = " password passwords passwd passphrase pass pwd pw secret secrets token tokens key apikey " +
	"passwort kennwort wachtwoord senha parola salasana passord adgangskode heslo "

// standIns mark a value that the reader is to replace.
const standIns list = " your yours here example placeholder redacted replace changeme insert dummy fake todo xxx xxxx xxxxx xxxxxx "

// numbered are the terms that a number follows: SHA256, Uint8, OAuth2.
const numbered list = " sha md utf ucs base aes rsa des rc ed ec es hs rs ps secp curve chacha poly blake argon pbkdf pkcs " +
	"oauth auth tls ssl http ipv int uint float win erc bip rfc iso fido saml ntlmv wpa log route k crc latin python cp " +
	"bcrypt web neo sqlite mp ext gpt py slf psycopg bzip socks pop windows ubuntu server issue "

// sizes are the numbers that end names: PrivateKey256.
const sizes list = " 16 32 64 128 192 224 256 384 512 768 1024 2048 4096 25519 "

// units are what follows a number in a quantity.
const units list = " s ms m h d w y k kb mb gb b bit bits byte bytes char chars character characters digit digits hex word words " +
	"sec secs second seconds min mins minute minutes hr hour hours day days px em rem x fa password st nd rd th "

// favourites are passwords that many people choose, and that mean nothing else.
const favourites list = " letmein qwerty qwertyuiop asdfgh asdfghjkl iloveyou swordfish opensesame changeit supersecret topsecret "

// readsAsEnglish reports whether a word ends as adjectives, adverbs and
// abstract nouns do, which spares listing them.
func readsAsEnglish(word string) bool {
	for _, ending := range [...]string{
		"ing", "ly", "ble", "ive", "al", "ent", "ant", "ous", "ic", "ory", "ary", "less", "ful", "ate", "ete", "ure",
		"ion", "ity", "ness", "ance", "ence", "where", "able", "ern", "ten", "wise", "s",
	} {
		if endsWith(word, ending) && len(word) > len(ending)+2 {
			return true
		}
	}
	return false
}

// isOrdinary is true of the listed words, and of participles.
func isOrdinary(word string) bool {
	return len(word) > 4 && endsWith(word, "ed") && !endsWith(word, "eed") || ordinary.has(word) || secretWords.has(word)
}
