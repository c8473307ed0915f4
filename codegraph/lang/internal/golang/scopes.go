package golang

import "github.com/memo/memo/codegraph/internal/facts"

// scopes holds the local names in force. The zero value is ready.
type scopes struct {
	stack []local
	top   map[string]int // each name's place in stack, plus one
	start int            // where the innermost scope begins in stack
}

type local struct {
	name    string
	node    facts.ID
	shadows int // what top held before
}

// enter opens a scope, and returns what leave needs to close it.
func (s *scopes) enter() (outer int) {
	outer, s.start = s.start, len(s.stack)
	return outer
}

func (s *scopes) leave(outer int) {
	for i := len(s.stack) - 1; i >= s.start; i-- {
		s.top[s.stack[i].name] = s.stack[i].shadows
	}
	s.stack, s.start = s.stack[:s.start], outer
}

// declare binds a name, unless the innermost scope has it: `a, err := f()` only
// assigns to an err that is already there, which keeps its type.
func (s *scopes) declare(name string, node facts.ID) {
	if s.top == nil {
		s.top = map[string]int{}
	}
	if s.top[name] <= s.start {
		s.stack = append(s.stack, local{name, node, s.top[name]})
		s.top[name] = len(s.stack)
	}
}

func (s *scopes) lookup(name string) (node facts.ID, ok bool) {
	if i := s.top[name]; i > 0 {
		return s.stack[i-1].node, true
	}
	return 0, false
}
