package redact

import "strings"

// secrecy is what a setting's name says about its value.
type secrecy int

const (
	public  secrecy = iota
	perhaps         // token, secret, auth: also a lexer's token or a mode
	surely          // password, api_key, GITHUB_TOKEN
	header          // Authorization: a scheme, then the credential
)

// classify goes by the end of a name: tokenCount and passwordFile are public.
func classify(name string) secrecy {
	if name == "" || strings.IndexByte("cdeghlnrsty", name[len(name)-1]|0x20) < 0 {
		return public
	}
	ends := func(words ...string) bool {
		for _, word := range words {
			if endsWith(name, word) {
				return true
			}
		}
		return false
	}
	switch {
	case ends("authorization"):
		return header
	case ends("password", "passwd", "passphrase", "dbpass", "dbpwd", "mysqlpwd", "smtppass", "mnemonic", "seedphrase",
		"apikey", "secretkey", "secretkeybase", "accesskey", "privatekey", "privkey", "signingkey", "encryptionkey", "masterkey", "accountkey", "walletkey",
		"clientsecret", "apitoken", "authtoken", "accesstoken", "refreshtoken"):
		return surely
	case ends("token", "secret"):
		if !has(name, isLower) && strings.Contains(name, "_") {
			return surely
		}
		return perhaps
	case ends("auth", "credential", "credentials", "cookie"), strings.HasSuffix(name, "_KEY"), strings.HasSuffix(name, "_PASS"),
		strings.EqualFold(name, "pwd"), name == "pass", name == "sig", name == "X-Amz-Signature":
		return perhaps
	}
	return public
}

// endsWith compares without regard to case, dashes and underscores.
func endsWith(name, word string) bool {
	i := len(name) - 1
	for j := len(word) - 1; j >= 0; i, j = i-1, j-1 {
		for i >= 0 && (name[i] == '_' || name[i] == '-') {
			i--
		}
		if i < 0 || name[i]|0x20 != word[j] {
			return false
		}
	}
	return true
}

// assignedValue finds the secret after the ':' or '=' at i.
func assignedValue(s string, i int) span {
	end := skipBack(s, skipBack(s, i, isBlank), func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' })
	start := skipBack(s, end, isName)
	name := s[start:end]
	if name == "string" || name == "str" { // const password: string = "…"
		if colon := skipBack(s, start, isBlank) - 1; colon > 0 && s[colon] == ':' && s[i] == '=' {
			name = s[skipBack(s, colon, isName):colon]
		}
	}
	level := classify(name)
	if level == public || name == "sig" && (start == 0 || s[start-1] != '&' && s[start-1] != '?') {
		return span{}
	}
	after := i + 1
	if strings.HasPrefix(s[i:], ":=") || strings.HasPrefix(s[i:], "=>") {
		after++
	}
	from := skip(s, after, isBlank)
	if from == len(s) || s[from] == '=' || s[from] == ':' || s[i] == '=' && end == i && from > after {
		return span{} // a comparison, a scope, or NAME= with nothing
	}
	if level == header {
		return headerCredential(s, from)
	}
	v := readValue(s, from)
	v.literal = s[i] == '=' && from == i+1 && end == i || !has(name, isLower) && s[i] == ':'
	if v.isSecret(name, level) {
		return v.span
	}
	return span{}
}

func headerCredential(s string, i int) span {
	i = skip(s, i, func(c byte) bool { return isQuote(c) || c == '\\' })
	end := tokenEnd(s, i, isBase64)
	switch strings.ToLower(s[i:end]) {
	case "bearer", "basic", "token", "bot", "apikey", "api-key", "key", "negotiate", "ntlm":
		i = skip(s, end, isBlank)
		end = tokenEnd(s, i, isBase64)
		if word := s[i:end]; isPlaceholder(word) || isReference(word) || all(word, isLower) && len(word) < 12 {
			return span{}
		}
		return span{i, end}
	}
	if end-i >= 12 && looksRandom(s[i:end]) {
		return span{i, end}
	}
	return span{}
}

// atDash finds a private key block, or the value of a flag such as --token.
func atDash(s string, i int) span {
	if strings.HasPrefix(s[i:], "-----BEGIN ") {
		return keyBlock(s, i)
	}
	if i > 0 && isName(s[i-1]) {
		return span{}
	}
	end := skip(s, i, isName)
	from := skip(s, end, isBlank)
	if from == end || from == len(s) || s[from] == '-' {
		return span{}
	}
	flag := s[i:end]
	if flag == "-u" || flag == "--user" {
		return curlPassword(s, i, from)
	}
	level := classify(flag)
	if level == public || strings.HasPrefix(flag, "--no-") {
		return span{}
	}
	if endsWith(flag, "token") || endsWith(flag, "secret") {
		level = surely
	}
	v := readValue(s, from)
	v.literal = true
	if !v.quoted && continuesSentence(s, v.span) || !v.isSecret(flag, level) {
		return span{}
	}
	return v.span
}

// continuesSentence tells "--token overrides the file" from "--token swordfish".
func continuesSentence(s string, word span) bool {
	switch text := s[word.start:word.end]; text {
	case "flag", "flags", "option", "options", "argument", "instead", "too", "first", "again", "only", "here", "string":
		return true
	default:
		next := skip(s, word.end, isBlank)
		return all(text, isLower) && next > word.end && next < len(s) && (isLetter(s[next]) || len(text) <= 4 && len(text) > 1)
	}
}

// curlPassword finds the password of curl's -u user:password.
func curlPassword(s string, flag, from int) span {
	v := readValue(s, from)
	user, password, _ := strings.Cut(v.text, ":")
	if password == "" || isPlaceholder(password) || !strings.Contains(s[max(0, flag-200):flag], "curl ") {
		return span{}
	}
	return span{v.start + len(user) + 1, v.end}
}
