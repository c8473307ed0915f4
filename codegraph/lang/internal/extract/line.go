package extract

import (
	"strings"

	"github.com/memo/memo/internal/textfmt"
)

// MaxLine bounds a signature or a doc line, in bytes.
const MaxLine = 200

// Clip returns a copy of line that is at most MaxLine long.
func Clip(line string) string {
	if len(line) <= MaxLine {
		return strings.Clone(line)
	}
	end := len(textfmt.HeadBytes(line, MaxLine-len("…")))
	// Half a word could be half a secret, which redaction would not know.
	if space := strings.LastIndexByte(line[:end+1], ' '); space > 0 {
		end = space
	}
	return line[:end] + "…"
}
