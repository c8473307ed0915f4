package textfmt

import (
	"regexp"
	"strings"

	"github.com/memo/memo/internal/once"
)

var escapes = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(\a|\x1b\\)|[()][0-B])`)
}}

// Plain is s without a terminal's colours, links and cursor movements.
func Plain(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return escapes.Get().ReplaceAllString(s, "")
}
