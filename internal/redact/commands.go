package redact

import "strings"

// usage is how a program takes a password, other than by a flag with a telling name.
type usage struct {
	flags    string // the password follows one of these letters: -p X
	attached bool   // and only without a space: -pX
	pair     string // the flag whose value is a user, a mark and the password
	marks    string
	position int // the password is this argument, not counting flags
}

// Positions that are no fixed number.
const (
	lastInBatch = -1 // the last argument, if -b is given
	afterNames  = -2 // any from the third on that looks the part
)

// wrapped are the programs that sshpass runs.
const wrapped list = " ssh scp sftp rsync git "

func usageOf(program string) (u usage, ok bool) {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlsh", "mariadb", "mariadb-dump", "7z", "7za", "rar", "unrar":
		u = usage{flags: "p", attached: true}
	case "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell",
		"psexec", "rabbitmqadmin", "couchbase-cli", "beeline", "login", "rdesktop", "useradd", "usermod", "unlock-keychain", "create-keychain":
		u.flags = "p"
	case "sqlcmd", "bcp", "osql", "isql", "tsql", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub": //nolint:misspell // the program's name
		u.flags = "P"
	case "redis-cli", "valkey-cli", "redis-benchmark":
		u.flags = "a"
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "add-generic-password", "add-internet-password":
		u.flags = "w"
	case "ldappasswd", "slappasswd":
		u.flags = "ws"
	case "ssh-keygen":
		u.flags = "NP"
	case "snmpwalk", "snmpget", "snmpset":
		u.flags = "cAX"
	case "openssl":
		u.flags = "kK"
	case "curl", "etcdctl":
		u = usage{pair: "uU", marks: ":"}
	case "http", "https", "xh":
		u = usage{pair: "a", marks: ":"}
	case "ab":
		u = usage{pair: "A", marks: ":"}
	case "lftp":
		u = usage{pair: "u", marks: ","}
	case "smbclient", "rpcclient":
		u = usage{pair: "U", marks: "%"}
	case "sqlplus", "expdp", "impdp", "sqlldr", "rman":
		u = usage{position: 1, marks: "/"}
	case "ConvertTo-SecureString", "AUTH":
		u.position = 1
	case "add_user", "change_password", "authenticate_user", "wpa_passphrase":
		u.position = 2
	case "net", "mc":
		u.position = afterNames
	case "htpasswd", "mosquitto_passwd": //nolint:misspell // the program's name
		u.position = lastInBatch
	default:
		return u, false
	}
	return u, true
}

// inCommand finds a password among the arguments of the program whose name
// starts with the word s[start:end].
func inCommand(s string, start, end int) secret {
	if isName(at(s, start-1)) && at(s, start-2) != '\\' {
		return secret{}
	}
	end = skip(ahead(s, start), end, isName)
	program := s[start:end]
	if strings.HasPrefix(s[end:], ".exe ") {
		end += len(".exe")
	}
	if at(s, end) != ' ' {
		return secret{}
	}
	if program == "echo" || program == "printf" {
		return piped(s, end)
	}
	u, ok := usageOf(program)
	if !ok || u.position == afterNames && !containsAny(s[end:min(len(s), end+len(" alias"))], " use", " alias") {
		return secret{}
	}
	if tool, _ := wordBefore(s, start); program == "login" && tool == "vault" {
		v, bar := nextArgument(s, end), random
		if looksLikePassword(v.text) { // a development server's is made up
			bar = madeUp
		}
		return v.ifAtLeast(s, bar, "a Vault token")
	}
	hit := u.find(s, end)
	if hit.found() {
		hit.what = "a password given to " + program
	}
	return hit
}

// nextArgument reads the argument after i. Its text is empty where the command ends.
func nextArgument(s string, i int) value {
	start := skipAny(s, i, " \t")
	if at(s, start) == '\\' && oneOf(at(s, start+1), "\r\n") {
		start = skipAny(s, start+1, " \t\r\n")
	}
	if start == i || oneOf(at(s, start), "|;&<>`") {
		return value{}
	}
	if strings.HasPrefix(s[start:], `\\`) { // \\server\share
		end := skip(ahead(s, start), start, func(c byte) bool { return c > ' ' })
		return value{text: s[start:end], start: start, end: end, next: end}
	}
	return readValue(s, start)
}

// find reads the arguments from i on.
func (u usage) find(s string, i int) secret {
	var flag string // the last argument, if it was a flag
	position, batch := 0, false
	for limit := i + reach; i < limit; {
		v := nextArgument(s, i)
		isFlag := at(v.text, 0) == '-' && !v.quoted
		var hit secret
		switch {
		case v.next == 0, wrapped.has(v.text):
			return secret{}
		case isFlag:
			hit, batch = u.inFlag(s, v), batch || strings.Contains(v.text, "b")
		case flag != "" && u.position == 0:
			hit = u.afterFlag(s, flag, v)
		case u.position == 0 && !v.quoted && ordinary.has(v.text) && !list(" user test data export import request login ").has(v.text):
			return secret{} // a sentence about the program
		default:
			if position++; u.position == afterNames && position > 2 && looksLikePassword(v.text) {
				return secret{v.start, v.end, ""}
			}
			following := at(nextArgument(s, v.next).text, 0)
			isLast := !isAlnum(following) && !oneOf(following, "[$")
			if position == u.position || u.position == lastInBatch && batch && position > 1 && isLast {
				return u.ifPassword(s, v, barIf(u.marks != "" || v.quoted || position > 1 && v.endsClause(s), wordLike))
			}
		}
		if hit.found() {
			return hit
		}
		i, flag = skip(ahead(s, v.next), v.next, func(c byte) bool { return c > ' ' && !oneOf(c, ";|&`") }), ""
		if isFlag {
			flag = v.text
		}
	}
	return secret{}
}

// inFlag finds the password of -pX or --user=name:X.
func (u usage) inFlag(s string, flag value) secret {
	if strings.HasPrefix(flag.text, "--user=") && u.pair != "" {
		return u.ifPassword(s, readValue(s, flag.start+len("--user=")), nameLike)
	}
	letter := at(flag.text, 1)
	hasValue := len(flag.text) > 2 || isQuote(at(s, flag.next))
	isWord := all(flag.text[1:], isLower) && !u.attached // -print, -su
	if !hasValue || isWord || !oneOf(letter, u.flags) && !oneOf(letter, u.pair) {
		return secret{}
	}
	return u.ifPassword(s, readValue(s, flag.start+len("-p")), nameLike)
}

// afterFlag judges the argument that follows a flag.
func (u usage) afterFlag(s, flag string, v value) secret {
	switch letter := flag[len(flag)-1]; {
	case u.pair != "" && (flag == "--user" || flag == "--proxy-user" || at(flag, 1) != '-' && oneOf(letter, u.pair)):
		return u.ifPassword(s, v, nameLike)
	case strings.HasPrefix(v.text, "pass:"): // OpenSSL's -passin
		return v.from(len("pass:")).ifAtLeast(s, nameLike, "")
	case len(flag) != 2 || !oneOf(letter, u.flags):
	case !u.attached:
		return u.ifPassword(s, v, argumentBar(s, v))
	case has(v.text, isUpper): // it would be a database's name, but people mistake that
		return v.ifAtLeast(s, madeUp, "")
	}
	return secret{}
}

func (u usage) ifPassword(s string, v value, bar rating) secret {
	if u.marks == "" {
		return v.ifAtLeast(s, bar, "")
	}
	if host := strings.LastIndexByte(v.text, '@'); u.marks == "/" && host > 0 {
		v.text, v.end = v.text[:host], v.start+host
	}
	return afterUser(s, v, u.marks, bar, "")
}

// afterUser finds the password of user:password, or a key in the user's place.
func afterUser(s string, v value, marks string, bar rating, what string) secret {
	cut := strings.IndexAny(v.text, marks)
	switch {
	case cut < 0 && at(s, v.end) == ':':
		return v.ifAtLeast(s, random, what)
	case cut < 0:
		return secret{}
	case cut == len(v.text)-1:
		v.text, v.end = v.text[:cut], v.end-1
		return v.ifAtLeast(s, random, what)
	}
	return v.from(cut+1).ifAtLeast(s, bar, what)
}

// argumentBar tells "--password swordfish" from "--password overrides the file".
func argumentBar(s string, v value) rating {
	if v.quoted {
		return nameLike
	}
	next, ok := nextWord(s, v.next)
	switch {
	case !ok && oneOf(at(s, v.next), ".,:;)"):
		return barIf(!strings.Contains(v.text, "-") && len(v.text) > 6, wordLike)
	case !ok || !all(next.text, isLetter) || wrapped.has(next.text):
		return barIf(has(v.text, isLower) || has(v.text, isDigit), nameLike)
	}
	return barIf(!isOrdinary(next.text) || next.text == "to" && len(v.text) > 6, wordLike)
}

// piped finds what echo hands to a program that reads a password.
func piped(s string, i int) secret {
	v := nextArgument(s, i)
	if list(" -n -e %s %s\\n ").has(v.text) {
		v = nextArgument(s, v.next)
	}
	pipe := skipAny(s, v.next, " ")
	if v.next == 0 || at(s, pipe) != '|' {
		return secret{}
	}
	reader, _, _ := strings.Cut(ahead(s, pipe)[pipe+1:], "\n")
	return fedTo(s, reader, v)
}

// inHereString finds what the "<<<" at i hands to a program that reads a password.
func inHereString(s string, i int) secret {
	line := behind(s, i)
	return fedTo(s, line[strings.LastIndexByte(line, '\n')+1:], readValue(s, skipAny(s, i+len("<<<"), " ")))
}

func fedTo(s, command string, v value) secret {
	const what = "a password piped to a command"
	switch {
	case strings.Contains(command, "chpasswd"):
		return afterUser(s, v, ":", nameLike, what)
	case containsAny(command, "sudo -S", "-stdin", "passwd", "--with-token", "--passphrase-fd", "kinit", "secret create", "secret set", "secret put", "cryptsetup"):
		return v.ifAtLeast(s, wordLike, what)
	}
	return secret{}
}
