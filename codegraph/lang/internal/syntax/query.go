package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/scanner"
	"unicode"
)

// Query finds patterns written in tree-sitter's query language. Tree-sitter's own
// engine analyses the whole grammar for each query, which a short-lived process
// cannot afford, and has no limit on its time.
//
// It has nodes, tokens, wildcards, fields, negated fields, alternatives, anchors,
// quantifiers, #any-of?, #match? and their negations, but no groups of siblings.
// A quantifier takes as many nodes as it can.
type Query struct {
	// Captures holds the names that Capture.ID stands for.
	Captures []string

	patterns []pattern
	bySymbol [][]int // the patterns that can start at a node; the last entry is for ERROR
}

type pattern struct {
	root       *step
	predicates []predicate
}

// A step matches one node.
type step struct {
	kind, token  string // with neither, any node; the kind "_" is any named one
	field        uint8
	symbols      []bool // those that it admits
	alternatives []*step
	children     []*step
	without      []string // fields
	captures     []int

	optional, repeated bool
	anchored           bool // no named node lies between it and the step before
	closed             bool // no named node follows its children
}

type predicate struct {
	capture int
	holds   func(text string) bool
}

// MustQuery compiles a query. It panics on a mistake, such as a kind of node that
// the grammar lacks.
func (g *Grammar) MustQuery(source string) *Query {
	p := &queryParser{grammar: g, query: &Query{bySymbol: make([][]int, len(g.kinds)+1)}}
	p.Init(strings.NewReader(source))
	p.Mode = scanner.ScanIdents | scanner.ScanStrings
	p.IsIdentRune = func(r rune, i int) bool {
		return r == '_' || unicode.IsLetter(r) || i > 0 && (r == '.' || r == '-' || unicode.IsDigit(r))
	}
	q := p.query
	for p.advance(); p.next != scanner.EOF; p.predicates = nil {
		root := p.step()
		for symbol, admitted := range root.symbols {
			if admitted {
				q.bySymbol[symbol] = append(q.bySymbol[symbol], len(q.patterns))
			}
		}
		q.patterns = append(q.patterns, pattern{root, p.predicates})
	}
	return q
}

func (s *step) admits(kind, token string) bool {
	switch {
	case s.alternatives != nil:
		return slices.ContainsFunc(s.alternatives, func(other *step) bool { return other.admits(kind, token) })
	case s.kind == "_":
		return kind != ""
	case s.kind != "":
		return s.kind == kind
	}
	return s.token == "" || s.token == token
}

type queryParser struct {
	scanner.Scanner
	next       rune
	grammar    *Grammar
	query      *Query
	predicates []predicate // of the pattern being read
}

func (p *queryParser) advance() {
	for p.next = p.Scan(); p.next == ';'; p.next = p.Scan() {
		for p.Peek() != '\n' && p.Peek() != scanner.EOF {
			p.Next()
		}
	}
}

func (p *queryParser) accept(token rune) bool {
	if p.next != token {
		return false
	}
	p.advance()
	return true
}

func (p *queryParser) require(ok bool, what string) {
	if !ok {
		panic(fmt.Sprintf("line %d of a query: unexpected %s", p.Line, what))
	}
}

// take returns the text of the next token, which must be of this class.
func (p *queryParser) take(class rune) string {
	text := p.TokenText()
	p.require(p.accept(class), text)
	if class == scanner.String {
		text, _ = strconv.Unquote(text)
	}
	return text
}

func (p *queryParser) oneOf(class rune, known []string) string {
	name := p.take(class)
	p.require(slices.Contains(known, name) || class == scanner.Ident && (name == "_" || name == "ERROR"), name)
	return name
}

func (p *queryParser) step() *step {
	s := &step{}
	switch {
	case p.next == scanner.String:
		s.token = p.oneOf(scanner.String, p.grammar.tokens)
	case p.next == scanner.Ident:
		if field := p.oneOf(scanner.Ident, p.grammar.fields); field != "_" {
			p.take(':')
			s = p.step()
			s.field = uint8(slices.Index(p.grammar.fields, field))
		}
	case p.accept('['):
		for !p.accept(']') {
			s.alternatives = append(s.alternatives, p.step())
		}
	default:
		p.take('(')
		if p.next == scanner.Ident {
			s.kind = p.oneOf(scanner.Ident, p.grammar.kinds)
			p.children(s)
			break
		}
		p.children(s)
		p.require(len(s.children) == 1, "group")
		s = s.children[0]
	}
	switch {
	case p.accept('?'):
		s.optional = true
	case p.accept('*'):
		s.optional, s.repeated = true, true
	case p.accept('+'):
		s.repeated = true
	}
	for p.next == '@' {
		s.captures = append(s.captures, p.capture())
	}
	s.symbols = make([]bool, len(p.grammar.kinds)+1)
	for symbol, kind := range p.grammar.kinds {
		s.symbols[symbol] = s.admits(kind, p.grammar.tokens[symbol])
	}
	s.symbols[len(p.grammar.kinds)] = s.admits("ERROR", "")
	return s
}

func (p *queryParser) children(s *step) {
	for !p.accept(')') {
		switch {
		case p.accept('.'):
			s.closed = true
		case p.accept('!'):
			s.without = append(s.without, p.oneOf(scanner.Ident, p.grammar.fields))
		case p.next == '(' && p.Peek() == '#':
			p.predicate()
		default:
			child := p.step()
			child.anchored, s.closed = s.closed, false
			s.children = append(s.children, child)
		}
	}
}

func (p *queryParser) capture() int {
	p.take('@')
	name := p.take(scanner.Ident)
	if !slices.Contains(p.query.Captures, name) {
		p.query.Captures = append(p.query.Captures, name)
	}
	return slices.Index(p.query.Captures, name)
}

func (p *queryParser) predicate() {
	p.take('(')
	p.take('#')
	name, negated := strings.CutPrefix(p.take(scanner.Ident), "not-")
	p.take('?')
	capture := p.capture()
	var words []string
	for !p.accept(')') {
		words = append(words, p.take(scanner.String))
	}
	holds := func(text string) bool { return slices.Contains(words, text) }
	if name != "any-of" {
		p.require(name == "match" && len(words) == 1, name)
		holds = regexp.MustCompile(words[0]).MatchString
	}
	p.predicates = append(p.predicates, predicate{capture, func(text string) bool { return holds(text) != negated }})
}
