package redact

import "strings"

// inArguments finds the password in a call such as login("user", "password") or
// jwt.sign(claims, "secret"). The name's quotes and blanks end at i.
func inArguments(s string, n name, i int) secret {
	if n.kind != login && !list(" auth credential credentials creds password ").has(n.noun) {
		return secret{}
	}
	if i = skipAny(s, i, "=: "); at(s, n.end) == '.' && list(" jwt hmac crypt login ").has(n.noun) {
		i = skip(ahead(s, n.end), n.end, isDotted) // a method of that module
	}
	if !oneOf(at(s, i), "([") || n.kind == password && i != n.end {
		return secret{}
	}
	// Most such functions take a user or a message first.
	first := !list(" crypt fernet keyspec ").has(n.noun) && n.text != "hmac"
	s = ahead(s, i)
	for depth := 0; i < len(s); i++ {
		switch c := s[i]; {
		case oneOf(c, "([{"):
			depth++
		case oneOf(c, ")]}"):
			if depth--; depth == 0 {
				return secret{}
			}
		case c == ',' && depth == 1:
			first = false
		case isQuote(c):
			v := readValue(s, i)
			isAddress := strings.ContainsAny(v.text, "/:=") && n.noun != "fernet"
			if depth == 1 && !first && v.quoted && startsArgument(s, i) && !isAddress && rate(v.text) >= madeUp {
				return secret{v.start, v.end, "a password in a call"}
			}
			i = max(i, v.next-1)
		}
	}
	return secret{}
}

// startsArgument reports whether the string at i, or b"…", comes first in its argument.
func startsArgument(s string, i int) bool {
	return oneOf(at(s, skipBack(s, i, func(c byte) bool { return c <= ' ' || c == 'b' })-1), "(,")
}
