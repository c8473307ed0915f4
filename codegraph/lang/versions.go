package lang

import (
	"fmt"
	"strings"
)

// Versions names every extractor with its version. When it changes, facts that
// were uploaded for a commit may no longer be all that the commit yields.
func Versions() string {
	var versions strings.Builder
	for _, sample := range strings.Fields("a.ts a.tsx a.js a.go a.py package.json tsconfig.json go.mod pyproject.toml") {
		if language, ok := For(sample); ok {
			fmt.Fprintf(&versions, "%s/%d ", language.Name(), language.Version())
		}
	}
	return versions.String()
}
