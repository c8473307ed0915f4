package redact

import "strings"

const (
	pemBegin   = "-----BEGIN "
	puttyLines = "Private-Lines: "
)

// keyBlock finds a PEM or PGP private key, also one whose end was cut off.
func keyBlock(s string, i int) secret {
	const dashes, what = "-----", "a private key"
	label, _, closed := strings.Cut(s[i+len(pemBegin):min(len(s), i+64)], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return secret{}
	}
	start := i + len(pemBegin) + len(label) + len(dashes)
	body, _, _ := strings.Cut(s[start:], dashes)
	if footer := "-----END " + label + dashes; strings.HasPrefix(s[start+len(body):], footer) {
		if keyMaterialEnd(body, len(body)) == 0 && !strings.Contains(body, "\n") {
			return secret{} // prose that names both lines
		}
		return secret{i, start + len(body) + len(footer), what}
	}
	if end := keyMaterialEnd(body, 128); end > 0 {
		return secret{i, start + end, what}
	}
	return secret{}
}

// puttyKey finds the private lines of a PuTTY key, whose header is at i.
func puttyKey(s string, i int) secret {
	start := skipAny(s, i+len(puttyLines), "0123456789\r\n")
	body, _, _ := strings.Cut(s[start:], "Private-")
	return secret{start, start + keyMaterialEnd(body, 2), "a private key"}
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
