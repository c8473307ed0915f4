// Package textfile turns the files that people save into UTF-8, and back.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader reads a stream of UTF-8, or of UTF-16 with a byte order mark, as UTF-8
// without the mark.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode returns a file as UTF-8 without a byte order mark, with its line ends as
// they were. A file that has no mark and is not UTF-8 is Windows-1252.
func Decode(file []byte) []byte {
	unmarked := encoding.Nop
	if !utf8.Valid(file) {
		unmarked = charmap.Windows1252
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), file) // decoders replace what they cannot read
	return text
}

// Text is Decode with every line ending in "\n".
func Text(file []byte) string {
	text := strings.ReplaceAll(string(Decode(file)), "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n")
}

// CutMark splits off UTF-8's byte order mark, for work that must keep every other
// byte whatever the encoding.
func CutMark(file []byte) (mark, rest []byte) {
	rest = bytes.TrimPrefix(file, []byte("\ufeff"))
	return slices.Clip(file[:len(file)-len(rest)]), rest
}

// ErrEncoding is for a text that cannot be saved the way its file was.
var ErrEncoding = errors.New("its encoding cannot be kept")

// Encode undoes Decode for an edited text, so that what was not edited keeps its bytes.
func Encode(text, original []byte) ([]byte, error) {
	decoded := Decode(original)
	for _, e := range []encoding.Encoding{
		encoding.Nop, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if again, err := e.NewEncoder().Bytes(decoded); err != nil || !bytes.Equal(again, original) {
			continue
		}
		if file, err := e.NewEncoder().Bytes(text); err == nil {
			return file, nil
		}
	}
	return nil, ErrEncoding
}
