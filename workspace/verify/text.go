package verify

import (
	"bytes"

	"github.com/memo/memo/internal/textfile"
)

// Text returns a file's content as UTF-8 with \n line ends. A stray \r ends no line,
// so that lines have the numbers that git gives them.
func Text(content []byte) []byte {
	content = normalize(textfile.Decode(content))
	if bytes.IndexByte(content, '\n') < 0 {
		return bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
	}
	return content
}
