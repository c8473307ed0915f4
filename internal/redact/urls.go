package redact

import "strings"

// services are the schemes whose paths hold no '@', so what comes before one is no port and path.
const services list = " postgres postgresql mysql mariadb mssql sqlserver oracle clickhouse mongodb redis rediss amqp amqps nats smtp smtps "

// inURL finds the password of the URL whose user starts at start, or a token
// that stands in the user's place.
func inURL(s string, start int) secret {
	url := s[start:skip(ahead(s, start), start, isBare)]
	end := userinfoEnd(url)
	if end < 0 {
		return secret{}
	}
	user, password, _ := strings.Cut(url[:end], ":")
	port, _, hasPath := strings.Cut(password, "/")
	isPort := port != "" && (all(port, isDigit) || isPlaceholder(port) || port == "port")
	scheme, _, _ := strings.Cut(s[skipBack(s, start-len("://"), func(c byte) bool { return isAlnum(c) || c == '+' }):start-len("://")], "+")
	switch {
	case strings.ContainsAny(user, "/?#[") || strings.HasPrefix(url[end:], "@sha256:"):
		return secret{}
	case hasPath && services.has(scheme) && !strings.ContainsAny(password, "?;=") && !isPlaceholder(password):
	case hasPath && strings.HasSuffix(password, "/"), hasPath && isPort && !strings.Contains(url[end:], ":") && !isRandom(password):
		return secret{} // host:8080/@name
	case len(user) >= 20 && isRandom(user) && rate(password) < madeUp:
		return secret{start, start + len(user), "a token in a URL"}
	case rate(password) < nameLike && (!hasPath || isPlaceholder(password)):
		return secret{}
	}
	return secret{start + len(user) + 1, start + end, "a password in a URL"}
}

// userinfoEnd returns the index of the '@' before a URL's host, or -1. People
// do not escape the '@' and '/' of a password, so it need not be the first.
func userinfoEnd(url string) int {
	end := strings.IndexByte(url, '@')
	for end >= 0 {
		more := strings.IndexByte(url[end+1:], '@')
		between := url[end+1 : end+1+max(more, 0)]
		if more < 0 || strings.Contains(between, "/") && strings.ContainsAny(between, ".:=") {
			break
		}
		end += 1 + more
	}
	return end
}

// beforeHost finds the password of user:password@host without a scheme, as in
// the connection strings of Go's MySQL driver and of Oracle.
func beforeHost(s string, i int) secret {
	const what = "a password in a connection string"
	hostEnd := skip(ahead(s, i), i+1, isDotted)
	host, after := s[i+1:hostEnd], at(s, hostEnd)
	if after != '(' && strings.Contains(s[i+1:skip(ahead(s, i), i+1, isBare)], "@") {
		return secret{} // this one is part of the password
	}
	start := skipBack(s, i, isBare)
	text := s[start:i]
	if _, rest, ok := strings.Cut(text, "jdbc:oracle:thin:"); ok {
		return afterUser(s, value{text: rest, start: i - len(rest), end: i, quoted: true}, "/", nameLike, what)
	}
	user, password, _ := strings.Cut(text, ":")
	user = user[skipBack(user, len(user), func(c byte) bool { return isDotted(c) || c == '/' }):]
	bar := madeUp
	switch {
	case user == "" || strings.HasPrefix(password, "//") || strings.Contains(password, "://"):
		return secret{}
	case after == '(' && list(" tcp tcp4 tcp6 unix cloudsql ").has(host), host == "" && oneOf(after, "/("):
		bar = nameLike
	case !isAlnum(at(host, 0)) || strings.HasPrefix(host, "sha") || isFigure(host) && strings.Count(host, ".") != 3:
		return secret{} // an image's digest, a package's version
	case strings.Contains(user, "/") || strings.ContainsAny(password, ":/=(>") || list(" mailto npm jsr github sip ").has(user):
		return secret{}
	case after != ':' && (user == "user" || after != '/' && all(password, isMailbox) && !accounts.has(user)):
		return secret{} // member:name@example.com
	}
	return value{text: password, start: i - len(password), end: i, quoted: true}.ifAtLeast(s, bar, what)
}

func isMailbox(c byte) bool { return isDotted(c) && !isUpper(c) || c == '+' }

// inPgpass finds the password of host:port:database:user:password, from the port's end.
func inPgpass(s string, i int) secret {
	v := readValue(s, i+1)
	database, rest, _ := strings.Cut(v.text, ":")
	user, password, _ := strings.Cut(rest, ":")
	if all(database, isDigit) || !all(user, isDotted) || strings.Contains(password, ":") {
		return secret{}
	}
	return v.from(len(v.text)-len(password)).ifAtLeast(s, nameLike, "a password in a .pgpass line")
}
