package redact

import "strings"

// longValue is the length from which an unbroken value is taken for a secret
// unexamined, which also keeps the scan linear.
const longValue = 256

// value is what follows a setting's name.
type value struct {
	span
	text    string
	quoted  bool
	literal bool // written as in a shell or an env file, where a bare word is a string
}

func readValue(s string, i int) value {
	quote := s[i : i+1]
	if s[i] == '\\' && i+1 < len(s) && isQuote(s[i+1]) {
		quote = s[i : i+2] // JSON inside a string
	}
	if isQuote(quote[len(quote)-1]) {
		i += len(quote)
		for end := i; end < len(s) && s[end] != '\n'; end++ {
			if strings.HasPrefix(s[end:], quote) {
				return value{span: span{i, end}, text: s[i:end], quoted: true}
			}
			if s[end] == '\\' {
				end++
			}
		}
	}
	end := i
	for end < len(s) && !endsBareValue(s, end) {
		end++
	}
	text := strings.TrimRight(s[i:end], ".,:)]}")
	return value{span: span{i, i + len(text)}, text: text}
}

func endsBareValue(s string, i int) bool {
	switch c := s[i]; c {
	case '&', ';', ',': // only before the next setting, since a password may hold one
		next := skip(s[:min(len(s), i+64)], i+1, isName)
		return next == i+1 || next < len(s) && (s[next] == '=' || s[next] == ':')
	default:
		return c <= ' ' || c == '\\' || isQuote(c)
	}
}

func (v value) isSecret(name string, level secrecy) bool {
	switch {
	case !v.quoted && len(v.text) >= longValue:
		return true
	case isPlaceholder(v.text) || isKeyword(v.text):
		return false
	case !v.quoted && (isReference(v.text) || isTypeOrCall(v.text)):
		return false
	case level == perhaps:
		return len(v.text) >= 6 && looksRandom(v.text) && !strings.ContainsAny(v.text, " <") && !isPath(v.text)
	case v.quoted:
		return !isLabel(v.text, name) && (v.text[0] != ' ' || v.literal && !strings.HasSuffix(v.text, " "))
	case v.literal:
		return !isLabel(v.text, name) && !isPath(v.text) && isASCIIWord(v.text)
	}
	return looksRandom(v.text) && !isPath(v.text) && isASCIIWord(v.text)
}

func isASCIIWord(s string) bool { return has(s, isAlnum) && s[0] < 0x80 }

// isPlaceholder reports whether s stands for a secret: $TOKEN, <key>, ****.
func isPlaceholder(s string) bool {
	switch {
	case len(s) != 1 && strings.Trim(s, "*xX.…•_-") == "", strings.Contains(s, "${"), strings.Contains(s, "{{"):
		return true
	case s[0] == '$':
		return strings.HasPrefix(s, "$(") || all(s[1:], isName) && (!has(s, isLower) || !has(s, isDigit))
	case s[0] == '#':
		return len(s) == 7 && all(s[1:], isHex) // the colour of a lexer's token
	case s[0] == '%':
		return len(s) == 2 || strings.HasSuffix(s, "%")
	}
	return s[0] == '<' || s[0] == '{' || len(s) > 5 && (strings.EqualFold(s[:5], "your_") || strings.EqualFold(s[:5], "your-"))
}

func isKeyword(s string) bool {
	switch s {
	case "true", "false", "True", "False", "null", "nil", "None", "none", "undefined", "await", "new", "required", "optional",
		"string", "str", "String", "number", "int", "bool", "boolean", "bytes", "any", "unknown":
		return true
	}
	return false
}

// isLabel reports whether text speaks of the setting, as in password: "Enter
// your password" and password=db_password, and so is not its value.
func isLabel(text, name string) bool {
	if has(text, isDigit) {
		return false
	}
	if strings.Contains(text, " ") && (isUpper(text[0]) || text[0] >= 0x80) {
		return true
	}
	noun := strings.ToLower(name[max(0, len(name)-3):])
	return all(text, isDotted) && endsWith(text, noun) && (strings.ContainsAny(text, "_.") || endsWith(name, strings.ToLower(text)))
}

// isReference reports whether s names a value in code: env.API_KEY, API_KEY, apiKey.
func isReference(s string) bool {
	s = strings.TrimRight(s, "!?")
	if s == "" || isDigit(s[0]) {
		return false
	}
	if all(s, isLetter) {
		return classify(s) != public && !all(s, isLower) && isWords(s)
	}
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune("._?#*&", r) }) {
		if !isWords(part) {
			return false
		}
	}
	return strings.ContainsAny(s, ".*&") || strings.Contains(s, "_") && (!has(s, isLower) || classify(s) != public)
}

// isTypeOrCall reports whether s starts as Option<T>, read(), []byte or Uint8Array do.
func isTypeOrCall(s string) bool {
	s = strings.TrimLeft(s, "&*")
	end := skip(s, 0, func(c byte) bool { return isAlnum(c) || c == '.' || c == '_' || c == '?' })
	if end < len(s) && strings.IndexByte("(<[{|)", s[end]) >= 0 {
		return end == 0 || isWords(s[:end]) || strings.ContainsAny(s[:end], "._")
	}
	return has(s, isDigit) && has(s, isUpper) && isWords(s)
}

// isWords reports whether s reads as a name: words in camel case, with only
// the numbers that names have.
func isWords(s string) bool {
	pieces := 0
	for i := 0; i < len(s); pieces++ {
		end := skip(s, skip(s, i, isUpper), isLower)
		if end == i {
			end = skip(s, i, isDigit)
			switch s[i:end] {
			case "8", "16", "32", "58", "64", "128", "256", "512":
			case "1", "2", "3":
				if i == 0 || end == len(s) && s[i-1]|0x20 != 'v' || end < len(s) && !isUpper(s[end]) {
					return false
				}
			default:
				return false
			}
		}
		if end-i > 20 {
			return false
		}
		i = end
	}
	return pieces > 0 && pieces <= 1+len(s)/4
}

// looksRandom reports whether s is neither a word, a number nor a name.
func looksRandom(s string) bool {
	if isReference(s) || !has(s, isLetter) && len(s) < 6 {
		return false
	}
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune("-_./:!?", r) }) {
		if !isWords(part) {
			return true
		}
	}
	return false
}

func isPath(s string) bool {
	return strings.HasPrefix(s, "./") || strings.HasPrefix(s, "~/") || strings.Contains(s, "://") ||
		s[0] == '/' && strings.Count(s, "/") > 1 && !has(s, isUpper)
}
