// Package adopt turns Markdown that people and harnesses have written into notes.
//
// [Machine.Read] gives the files, each split into points. [Match] says
// which points are new and which are edits of a note, and a [Pinner] makes their items,
// each pinned at the commit that wrote it. Nothing here writes.
package adopt

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/memo/memo/workspace"
)

// Point is one thing that a file says.
type Point struct {
	Line    int
	Context string // the headings that it needs
	Body    string // redacted, as is Context
	Type    workspace.Type
}

// Text is the point as a note, which can be read on its own.
func (p Point) Text() string { return labelled(p.Context, p.Body) }

// key is what a point is known by, in any version of any file. It survives a renamed
// heading, unless the body is too short to mean anything without one.
func (p Point) key() string {
	const telling = 6
	if countWords(p.Body) >= telling || namesCode(p.Body) {
		return workspace.TextKey(p.Body)
	}
	return workspace.TextKey(p.Text())
}

// id is the same for everyone who adopts the point in a repo.
func (p Point) id(repo string) string {
	sum := sha256.Sum256([]byte("adopted/" + repo + "/" + p.key()))
	return hex.EncodeToString(sum[:16])
}
