package verify

import (
	"bytes"
	"slices"
)

// commitOf returns a commit that has the code as it was pinned, for what a pin cannot say
// alone: a secret's hash, or a hash by another version of memo. A squash or a rebase leaves
// a note's file without its pinned commit, and the commit that brought the pin stands in.
func (c *Checker) commitOf(cl claim) string {
	pinned := cl.pin.Commit
	if cl.file == "" || pinned == "" || c.checkout.Ancestry(pinned) != NotAncestor {
		return pinned
	}
	for _, commit := range slices.Backward(c.checkout.Revisions("", maxRevisions, cl.file)) {
		tree := c.checkout.At(commit)
		if note, _ := tree.Read(cl.file); bytes.Contains(note, []byte(pinned)) && bytes.Contains(note, []byte(cl.pin.FileHash)) {
			if sum, _ := hashIn(tree, cl.Ref.Path); sum == cl.pin.FileHash {
				return commit
			}
			break
		}
	}
	return pinned
}
