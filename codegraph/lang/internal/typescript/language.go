// Package typescript extracts facts and fingerprints from TypeScript and
// JavaScript, and facts from tsconfig.json and package.json.
package typescript

import "github.com/memo/memo/codegraph/lang/internal/extract"

// For returns the language of a file name. It knows none yet.
func For(string) (extract.Language, bool) { return extract.Language{}, false }
