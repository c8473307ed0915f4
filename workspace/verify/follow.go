package verify

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/codegraph"
)

// placed is a symbol with its fingerprint.
type placed struct {
	codegraph.Ref
	fingerprint string
	version     int
}

// shift is the symbols that came and went between a commit and the checkout.
type shift struct{ appeared, vanished []placed }

// follow looks for a symbol that is gone among those that have appeared since it
// was last there. If it finds none, it adds what it can say to gone.
func (c *Checker) follow(cl claim, gone finding, p past) finding {
	s := c.shiftFor(cl, p)
	matches := func(symbol placed) bool {
		pinned, ok := c.fingerprint(cl, symbol.version)
		return ok && symbol.fingerprint == pinned
	}
	found, ambiguous := s.successor(cl, matches)
	switch {
	case ambiguous:
		gone.detail = "it has look-alikes, and none is clearly it: " + listRefs(found)
	case len(found) == 1:
		moved := cl.Evidence
		moved.Ref = found[0].Ref
		return finding{movedTo: &moved}
	default:
		namesakes := keep(s.appeared, func(symbol placed) bool { return symbol.Name == cl.Ref.Name })
		if len(namesakes) == 1 {
			gone.detail = fmt.Sprintf("%s is new, with other code", namesakes[0].Ref)
		}
	}
	return gone
}

// successor picks the new symbols that could be the claim's. Symbols that plainly
// continue one another, by name, are first paired off.
func (s *shift) successor(cl claim, matches func(placed) bool) (found []placed, ambiguous bool) {
	wasTwin := func(symbol placed) bool {
		return symbol.Path == cl.Ref.Path && slices.Contains(cl.pin.Twins, symbol.Name)
	}
	found = keep(s.appeared, func(symbol placed) bool { return matches(symbol) && !wasTwin(symbol) })
	if len(found) == 0 {
		return nil, false
	}
	rivals := keep(s.vanished, func(symbol placed) bool { return symbol.Ref != cl.Ref && matches(symbol) })
	for _, key := range []func(string) string{wholeName, memberName} {
		unpaired := func(others []placed) func(placed) bool {
			return func(symbol placed) bool {
				name := key(symbol.Name)
				return name == key(cl.Ref.Name) ||
					!slices.ContainsFunc(others, func(other placed) bool { return key(other.Name) == name })
			}
		}
		found, rivals = keep(found, unpaired(s.vanished)), keep(rivals, unpaired(s.appeared))
	}
	if len(found) != 1 {
		return found, len(found) > 1
	}
	contested := slices.ContainsFunc(rivals, func(rival placed) bool {
		return found[0].Name != cl.Ref.Name || rival.Name == cl.Ref.Name
	})
	return found, contested
}

func wholeName(name string) string  { return name }
func memberName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// shiftFor chooses what "newly appeared" is measured from.
func (c *Checker) shiftFor(cl claim, p past) *shift {
	ancestry, fork := c.forkPoint(cl.pin.Commit)
	switch {
	case ancestry == Ancestor:
		return c.shiftSince(fork)
	case p.heldAt != "":
		return c.shiftSince(p.heldAt)
	case fork != "":
		// The writer's branch may have been squashed after a rename. What its
		// own commit already had is not new.
		s, theirs := c.shiftSince(fork), c.shiftSince(cl.pin.Commit)
		isNew := func(symbol placed) bool { return slices.Contains(theirs.appeared, symbol) }
		return &shift{appeared: keep(s.appeared, isNew), vanished: theirs.vanished}
	case p.unknown || cl.pin.Commit == "":
		// With no history, the pin's twins still tell a rename within the file.
		return &shift{appeared: symbolsIn(c.checkout, cl.Ref.Path), vanished: twinsGone(c.checkout, cl)}
	}
	return &shift{}
}

func twinsGone(tree Tree, cl claim) []placed {
	outline, _ := tree.Outline(cl.Ref.Path)
	var gone []placed
	for _, name := range cl.pin.Twins {
		if _, found := outline.find(name); !found {
			gone = append(gone, placed{codegraph.Ref{Path: cl.Ref.Path, Name: name}, cl.pin.Fingerprint, cl.pin.FingerprintVersion})
		}
	}
	return gone
}

func (c *Checker) shiftSince(commit string) *shift {
	if s := c.shifts[commit]; s != nil {
		return s
	}
	before, paths := c.checkout.At(commit), c.checkout.ChangedSince(commit)
	perFile := make([]shift, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			// Without the old file, what is in the new one may not be new.
			if _, err := before.Outline(path); err == nil || errors.Is(err, ErrMissing) {
				old, now := symbolsIn(before, path), symbolsIn(c.checkout, path)
				perFile[i] = shift{appeared: without(now, old), vanished: without(old, now)}
			}
			return nil
		})
	}
	_ = group.Wait()
	s := &shift{}
	for _, file := range perFile {
		s.appeared = append(s.appeared, file.appeared...)
		s.vanished = append(s.vanished, file.vanished...)
	}
	c.shifts[commit] = s
	return s
}

func symbolsIn(tree Tree, path string) []placed {
	outline, _ := tree.Outline(path)
	symbols := make([]placed, len(outline.Symbols))
	for i, symbol := range outline.Symbols {
		symbols[i] = placed{codegraph.Ref{Path: path, Name: symbol.Name}, symbol.Fingerprint, outline.Version}
	}
	return symbols
}

func without(symbols, others []placed) []placed {
	names := make(map[string]bool, len(others))
	for _, other := range others {
		names[other.Name] = true
	}
	return keep(symbols, func(symbol placed) bool { return !names[symbol.Name] })
}

func keep[T any](list []T, wanted func(T) bool) []T {
	var kept []T
	for _, v := range list {
		if wanted(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

func listRefs(symbols []placed) string {
	var names []string
	for _, symbol := range symbols[:min(len(symbols), maxNear)] {
		names = append(names, symbol.String())
	}
	return strings.Join(names, ", ")
}
