package main

import (
	"maps"
	"slices"
	"strings"
)

// symbol is what the TypeScript compiler says of one; oracle.mjs explains the fields.
type symbol struct {
	Path, Name, Kind          string
	Shape, Nameless, Skeleton string
	Uses, Calls               []string
	Constant                  bool
}

func (s symbol) id() string { return s.Path + "#" + s.Name }

// truth is a release's symbols by id.
type truth map[string]symbol

func (t truth) without(other truth) []symbol {
	return slices.DeleteFunc(slices.Collect(maps.Values(t)), func(s symbol) bool { _, ok := other[s.id()]; return ok })
}

// heirs returns the new symbols that have the code of one that is gone: those
// that kept its name, else its name as a member, else any that no other
// vanished symbol has a better claim to.
func (s symbol) heirs(appeared, gone []symbol) []symbol {
	member := func(s symbol) string { return s.Name[strings.IndexByte(s.Name, '.')+1:] }
	for _, like := range []func(symbol) bool{
		func(other symbol) bool { return other.Name == s.Name },
		func(other symbol) bool { return member(other) == member(s) },
		func(other symbol) bool {
			return !slices.ContainsFunc(gone, func(g symbol) bool { return member(g) == member(other) && g.Nameless == other.Nameless })
		},
	} {
		heirs := slices.DeleteFunc(slices.Clone(appeared), func(other symbol) bool { return other.Nameless != s.Nameless || !like(other) })
		if len(heirs) > 0 {
			return heirs
		}
	}
	return nil
}

// An upgrade is what became of one release's symbols in the next.
type upgrade struct {
	before    truth
	heirs     map[string]symbol // by the old id: the same symbol, or where its code went
	ambiguous map[string]bool   // one became several, or several one
}

func compare(before, after truth) *upgrade {
	u := &upgrade{before, map[string]symbol{}, map[string]bool{}}
	gone, appeared := before.without(after), after.without(before)
	for id, s := range before {
		if now, stayed := after[id]; stayed {
			u.heirs[id] = now
		} else if heirs := s.heirs(appeared, gone); len(heirs) == 1 && len(heirs[0].heirs(gone, appeared)) <= 1 {
			u.heirs[id] = heirs[0]
		} else {
			u.ambiguous[id] = len(heirs) > 0
		}
	}
	return u
}

// sameTargets reports whether each of a symbol's names still refers to what it did.
func (u *upgrade) sameTargets(id string) bool {
	return slices.EqualFunc(u.before[id].Uses, u.heirs[id].Uses, func(was, now string) bool { return u.heirs[was].id() == now })
}

// changed reports whether a symbol is gone, or its own code differs in more than
// following a rename.
func (u *upgrade) changed(id string) bool {
	was, now := u.before[id], u.heirs[id]
	return was.Nameless != now.Nameless && (was.Skeleton != now.Skeleton || !u.sameTargets(id))
}

// A drift is what has changed among the things that a symbol uses.
type drift struct {
	callee, constant string // one that has, if any
	footprint        bool   // a value has, or what a name refers to
	anything         bool   // or a type, or what a constant is made from
}

func (u *upgrade) drift(id string) (d drift) {
	s := u.before[id]
	seen, queue := map[string]bool{id: true}, []string{id}
	for ; len(queue) > 0; queue = queue[1:] {
		d.footprint = d.footprint || !u.sameTargets(queue[0])
		d.anything = d.anything || u.before[queue[0]].Constant && u.inputChanged(queue[0])
		for _, used := range u.before[queue[0]].Uses {
			if seen[used] || strings.HasPrefix(used, id+".") { // a class's members are its own code
				continue
			}
			seen[used] = true
			target := u.before[used]
			isType := target.Kind == "interface" || target.Kind == "type"
			if target.Constant {
				queue = append(queue, used)
			}
			if !isType && !u.sameTargets(used) {
				d.footprint = true
			}
			if !u.changed(used) {
				continue
			}
			d.anything, d.footprint = true, d.footprint || !isType
			switch {
			case u.ambiguous[used]:
			case slices.Contains(s.Calls, used):
				d.callee = used
			case target.Constant:
				d.constant = used
			}
		}
	}
	d.anything = d.anything || d.footprint
	return d
}

// inputChanged reports, of `MAX = f()`, whether a constant has changed that f reads,
// through any chain of constants.
func (u *upgrade) inputChanged(constant string) bool {
	seen, queue := map[string]bool{}, slices.Clone(u.before[constant].Calls)
	for ; len(queue) > 0; queue = queue[1:] {
		for _, used := range u.before[queue[0]].Uses {
			if seen[used] || !u.before[used].Constant {
				continue
			}
			if u.changed(used) {
				return true
			}
			seen[used], queue = true, append(queue, used)
		}
	}
	return false
}
