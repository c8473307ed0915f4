package verify

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Text returns a file's content as UTF-8 with \n line ends. A byte that is not UTF-8
// is taken for Windows-1252.
func Text(content []byte) []byte {
	if order, ok := utf16Order(content); ok {
		content, _ = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(content)
	}
	content = normalize(content)
	if bytes.IndexByte(content, '\n') < 0 && bytes.IndexByte(content, '\r') >= 0 {
		content = bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
	}
	if utf8.Valid(content) {
		return content
	}
	text := make([]byte, 0, len(content))
	for len(content) > 0 {
		r, size := utf8.DecodeRune(content)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(content[0])
		}
		text, content = utf8.AppendRune(text, r), content[size:]
	}
	return text
}

// utf16Order knows UTF-16 by its mark, or else by two ASCII characters at the start.
func utf16Order(content []byte) (order unicode.Endianness, ok bool) {
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		return unicode.LittleEndian, true // the mark overrules it
	}
	isASCII := func(low, high int) bool {
		return content[high] == 0 && content[low] >= '\t' && content[low] < utf8.RuneSelf
	}
	switch {
	case len(content) < 4 || len(content)%2 != 0:
		return order, false
	case isASCII(0, 1) && isASCII(2, 3):
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, isASCII(1, 0) && isASCII(3, 2)
}
