package redact

// inHeader finds the credential of an Authorization header.
func inHeader(s string, i int) secret {
	i = skipAny(s, i, `"'\`+"`")
	v, bar := readValue(s, i), random
	if list(" bearer basic token bot apikey api-key key negotiate ntlm oauth ssws splunk ").has(v.text) && at(s, v.next) == ' ' {
		v = readValue(s, v.next+1)
		if bar = madeUp; len(v.text) >= 8 && isNoise(v.text) && all(v.text, isAlnum) {
			bar = nameLike
		}
	}
	return v.ifAtLeast(s, bar, "the credential of an Authorization header")
}

// inCookies finds the first random value among the cookies at i.
func inCookies(s string, i int) secret {
	for limit := i + reach; i < limit; {
		i = skipAny(s, i, `"'; `)
		end := skip(ahead(s, i), i, isDotted)
		if at(s, end) != '=' || end+1 < len(s) && s[end+1] == '=' {
			return readValue(s, i).ifAtLeast(s, random, "a cookie")
		}
		v := readValue(s, end+1)
		if hit := v.ifAtLeast(s, random, "a cookie"); hit.found() {
			return hit
		}
		if i = skipAny(s, v.next, "]"); at(s, i) != ';' {
			break
		}
	}
	return secret{}
}
