// Package verify is the gate that items pass when they are written, and the
// check that gives each its state when it is read. It sees the code only
// through a [Checkout], which the caller provides.
package verify

import (
	"errors"
	"time"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/workspace"
)

// What a [Tree] answers when it cannot give a file. Any other error means that
// the file may be there and cannot be read, and its text says why.
var (
	ErrMissing  = errors.New("no such file")
	ErrRefused  = errors.New("cannot be evidence")
	ErrLeftOut  = errors.New("it is outside the sparse checkout")
	ErrNoParser = errors.New("memo reads no symbols in this kind of file")
)

// Tree is a set of files: a work tree or a commit's. It is safe for concurrent
// use, and does not change while a [Checker] has it.
type Tree interface {
	Read(path string) ([]byte, error)
	Outline(path string) (Outline, error)
	// Identity names a file's content more cheaply than reading it. Two files with one
	// identity have the same code, though two with the same code may differ in it.
	Identity(path string) (string, error)
	Paths() []string
	// Folder lists the files right inside one that have an ending, more cheaply than
	// Paths. The root is ".". Some of them may not be readable.
	Folder(path, ending string) []string
	Graph() *codegraph.Graph
}

// Outline is a file's symbols with their fingerprints.
type Outline struct {
	Version int // of the fingerprint algorithm
	Symbols []codegraph.Declaration
	Parts   []codegraph.Declaration // constants that cannot be cited, such as static fields
}

func (o Outline) find(name string) (codegraph.Declaration, bool) {
	for _, symbol := range o.Symbols {
		if symbol.Name == name {
			return symbol, true
		}
	}
	return codegraph.Declaration{}, false
}

// Checkout is the tree in front of the reader, with the history behind it.
// History that cannot be read is answered as absent.
type Checkout interface {
	Tree
	// Failure says why, if some history could not be read.
	Failure() error
	// Head is the commit that the tree is based on; empty before the first.
	Head() string
	HeadTime() time.Time
	// Modified reports whether the file differs from Head's.
	Modified(path string) bool
	At(commit string) Tree
	// Ancestry says whether commit is Head or one of its ancestors.
	Ancestry(commit string) Ancestry
	// MergeBase is the last commit that Head shares with commit, or empty.
	MergeBase(commit string) string
	// ChangedSince lists the files that differ between commit and the tree.
	ChangedSince(commit string) []string
	// ChangedIn lists, in order, the files that a commit changed.
	ChangedIn(commit string) []string
	// Before is the commit that this branch was on at that time, or empty.
	Before(time.Time) string
	// Revisions lists up to limit commits that changed any of the files, newest first,
	// from Head back to the commit since, which may be empty.
	Revisions(since string, limit int, paths ...string) []string
	// Remember keeps an answer about Head's history for later requests. Recall
	// returns it, or nil once a commit has touched one of the paths.
	Remember(question string, answer []byte)
	Recall(question string, paths ...string) []byte
	// Keep stores an answer for later requests on any branch, and Kept returns it.
	Keep(question string, answer []byte)
	Kept(question string) []byte
	// HeldBefore reports whether the item's pins were once seen to hold on this
	// branch of this clone.
	HeldBefore(*workspace.Item) bool
	// Survey has the symbols of every file that may declare a name, and of all files
	// for "", on the word of whoever uploaded their facts. It serves suggestions, and
	// never decides a state.
	Survey(name string) *codegraph.Graph
	// Mentions reports whether any file has the word.
	Mentions(word string) bool
	// Ignores reports whether git ignores the path, which need not exist.
	Ignores(path string) bool
}

// Ancestry is the answer to "does this history have that commit?".
type Ancestry int

// A shallow clone often cannot tell.
const (
	NotAncestor Ancestry = iota
	Ancestor
	UnknownAncestry
)

// Items is the rest of the workspace, as the reader may see it.
type Items interface {
	// Find returns the one item whose id has this prefix.
	Find(prefix string) (*workspace.Item, error)
	// Superseding returns the items with a supersedes edge to id.
	Superseding(id string) []*workspace.Item
}

// Checker checks items against one moment of one checkout. It remembers what it
// has read, so make a new one for each request. It is not for concurrent use.
type Checker struct {
	// Baseline, if set, is a commit with the old code, for [Checker.Changes] to show where
	// a shallow history names none.
	Baseline string

	checkout Checkout
	items    Items
	repo     string

	weights map[Tree]*weights
	shifts  map[[3]string]*shift
	names   map[string][]string // symbols by name, once needed
	surveys int
	// The notes of a batch mostly use the same symbols.
	codes    map[declaration][]byte
	secrets  map[declaration]bool
	keyFiles once.Map[string, parsedKeys]
	readings map[string]*workspace.Reading
	open     map[string]bool // items being read, against loops
}

// New returns a Checker for a reader in the repo with that key. A reader with
// no code passes a nil checkout, and goes by reports.
func New(checkout Checkout, items Items, repo string) *Checker {
	return &Checker{
		checkout: checkout,
		items:    items,
		repo:     repo,
		weights:  map[Tree]*weights{},
		shifts:   map[[3]string]*shift{},
		codes:    map[declaration][]byte{},
		secrets:  map[declaration]bool{},
		readings: map[string]*workspace.Reading{},
		open:     map[string]bool{},
	}
}
