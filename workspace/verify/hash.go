package verify

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	"github.com/memo/memo/internal/textfile"
)

// normalize gives the content that every platform's checkout agrees on.
func normalize(content []byte) []byte {
	_, content = textfile.CutMark(content)
	if bytes.IndexByte(content, '\r') < 0 {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

func hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}

func hashFile(content []byte) string { return hash(normalize(content)) }

func splitLines(content []byte) [][]byte { return cutLines(Text(content)) }

func cutLines(text []byte) [][]byte {
	if len(text) == 0 {
		return nil
	}
	return bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))
}

func hashLines(lines [][]byte) string { return hash(bytes.Join(lines, []byte("\n"))) }

// Text returns a file's content as UTF-8 with \n line ends. A stray \r ends no line,
// so that lines have the numbers that git gives them.
func Text(content []byte) []byte {
	content = normalize(textfile.Decode(content))
	if bytes.IndexByte(content, '\n') < 0 {
		return bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
	}
	return content
}
