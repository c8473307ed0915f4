package verify

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/workspace"
)

// In a footprint's list, these names stand for a folder's Go files, since any of them,
// old or new, can come to declare a name.
const (
	goSources = "*.go" // without the tests
	goTests   = "*_test.go"
)

func isGroup(entry string) bool { return path.Base(entry) == goSources || path.Base(entry) == goTests }

// groupOf returns the entry that stands for a Go file, and for any other file its path.
func groupOf(file string) string {
	switch {
	case strings.HasSuffix(file, "_test.go"):
		return path.Join(path.Dir(file), goTests)
	case strings.HasSuffix(file, ".go"):
		return path.Join(path.Dir(file), goSources)
	}
	return file
}

func membersOf(tree Tree, group string) []string {
	return keep(tree.Folder(path.Dir(group), ".go"), func(file string) bool { return groupOf(file) == group && file != group })
}

// filesIn spells out a list, with the files that its groups have in the tree.
func filesIn(tree Tree, list workspace.FileList) (files []string) {
	for entry := range list.Paths() {
		if isGroup(entry) {
			files = append(files, membersOf(tree, entry)...)
		} else {
			files = append(files, entry)
		}
	}
	return files
}

// isModified reports whether a file of the list differs from HEAD's.
func (c *Checker) isModified(list workspace.FileList) bool {
	files := filesIn(c.checkout, list)
	return slices.ContainsFunc(append(files, filesIn(c.checkout.At(c.checkout.Head()), list)...), c.checkout.Modified)
}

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
		if isGroup(file) {
			for _, member := range membersOf(w.tree, file) {
				weight += w.of([]byte(member))
			}
		} else if id, err := w.tree.Identity(file); err == nil {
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
