package verify

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"strconv"

	"github.com/memo/memo/workspace"
)

func hashIn(tree Tree, path string) (string, error) {
	content, err := tree.Read(path)
	return hashFile(content), err
}

// hashFiles sums up what the files are, and which of them are there.
func (c *Checker) hashFiles(tree Tree, files workspace.FileList) string {
	weights, sum := c.weightsIn(tree), uint64(0)
	files.Walk(func(path []byte) bool {
		sum += weights.of(path)
		return true
	})
	return strconv.FormatUint(sum, 16)
}

// ownHash is hashFiles for one file.
func (c *Checker) ownHash(tree Tree, path string) string {
	return strconv.FormatUint(c.weightsIn(tree).of([]byte(path)), 16)
}

// isAsPinned tells whether the cited file is, and mostly reads nothing if so. Git's id
// for a file that it converts says too little.
func (c *Checker) isAsPinned(tree Tree, cl claim) bool {
	if own := cl.pin.Footprint.Own; own != "" && own != "0" && cl.pin.Blob == "" && own == c.ownHash(tree, cl.Ref.Path) {
		return true
	}
	sum, err := hashIn(tree, cl.Ref.Path)
	return err == nil && sum == cl.pin.FileHash
}

// weights looks at each file of a tree once, however many claims rest on it.
type weights struct {
	tree   Tree
	seed   maphash.Seed
	byPath map[uint64]uint64 // by its hash, which spares keeping thousands of paths
}

func (c *Checker) weightsIn(tree Tree) *weights {
	if c.weights[tree] == nil {
		c.weights[tree] = &weights{tree, maphash.MakeSeed(), map[uint64]uint64{}}
	}
	return c.weights[tree]
}

// of hashes a file's path and identity. One that cannot be read weighs nothing, since to
// the graph it is not there.
func (w *weights) of(path []byte) uint64 {
	key := maphash.Bytes(w.seed, path)
	weight, known := w.byPath[key]
	if !known {
		file := string(path)
		if id, err := w.tree.Identity(file); err == nil {
			sum := sha256.Sum256([]byte(id + file))
			weight = binary.BigEndian.Uint64(sum[:])
		}
		w.byPath[key] = weight
	}
	return weight
}

// filledIn has HEAD's copy of each file that a sparse checkout leaves out, since
// cited code may well use one.
type filledIn struct {
	Tree
	checkout Checkout
}

func (c *Checker) filledIn(tree Tree) Tree { return filledIn{tree, c.checkout} }

func (t filledIn) Read(path string) ([]byte, error)     { return fillIn(t, path, Tree.Read) }
func (t filledIn) Outline(path string) (Outline, error) { return fillIn(t, path, Tree.Outline) }
func (t filledIn) Identity(path string) (string, error) { return fillIn(t, path, Tree.Identity) }

func fillIn[T any](t filledIn, path string, ask func(Tree, string) (T, error)) (T, error) {
	answer, err := ask(t.Tree, path)
	if errors.Is(err, ErrLeftOut) && !t.checkout.Modified(path) {
		return ask(t.checkout.At(t.checkout.Head()), path)
	}
	return answer, err
}
