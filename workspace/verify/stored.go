package verify

import (
	"bytes"
	"strings"

	"github.com/memo/memo/workspace"
)

// Stored describes a file that git converts on its way to the work tree, by a filter
// such as LFS, by ident or by working-tree-encoding. It is zero for other files.
type Stored struct {
	Blob    string // git's id for it, which every clone agrees on
	SHA256  string // of the file, where the tree has only a Git LFS pointer to it
	Content []byte // as a work tree would have it
	Hidden  string // why there is no Content
}

// Converting is a [Tree] that knows which of its files git converts.
type Converting interface {
	Stored(path string) Stored
}

func storedIn(tree Tree, path string) Stored {
	if converting, ok := tree.(Converting); ok {
		return converting.Stored(path)
	}
	return Stored{}
}

// pinStored lets a converted file be known in a commit, or in a clone that has only
// its pointer.
func (c *Checker) pinStored(e workspace.Evidence, pin *workspace.Pin) *refusal {
	stored := storedIn(c.checkout, e.Ref.Path)
	if pin.Blob = stored.Blob; stored.SHA256 != "" && e.Kind != workspace.FileEvidence {
		return refuse("%s is only a Git LFS pointer here; run `git lfs pull`, or cite the whole file", e.Ref.Path)
	}
	return nil
}

// probeStored reconsiders a failure, which may only come of the form that a file is in.
func (c *Checker) probeStored(tree Tree, cl claim, f finding) finding {
	if f.verdict == holds || f.verdict == refused || cl.pin.Version > workspace.PinVersion {
		return f
	}
	stored := storedIn(tree, cl.Ref.Path)
	if stored.Blob == "" {
		return f
	}
	pinned := cl.pin.Blob
	if pinned == "" && !cl.pin.Dirty {
		pinned = storedIn(c.checkout.At(cl.pin.Commit), cl.Ref.Path).Blob
	}
	switch {
	case stored.Content != nil && (cl.Kind == workspace.QuoteEvidence || cl.Kind == workspace.KeyEvidence):
		// They may be in what the filter leaves out of the blob.
		return c.probeContent(stored.Content, cl)
	case stored.Blob == pinned || cl.pin.FileHash != "" && strings.HasPrefix(stored.SHA256, cl.pin.FileHash):
		return finding{}
	case stored.Hidden != "" && (cl.Kind != workspace.FileEvidence || pinned == ""):
		return failure(unreadable, "%s cannot be checked: %s", cl.Ref.Path, stored.Hidden)
	case stored.Hidden != "":
		return f
	case cl.Kind != workspace.SymbolEvidence:
		return c.probeContent(stored.Content, cl)
	}
	if parsed, _ := tree.Read(cl.Ref.Path); f.verdict == absent && !bytes.Equal(Text(parsed), Text(stored.Content)) {
		return failure(unreadable, "%s cannot be checked: git stores it in another form", cl.Ref.Path)
	}
	return f
}
