package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

const (
	space    = " \t\r\n"
	maxDepth = 200
)

// A Node is a value and where it stands in the source.
type Node struct {
	Key        string // in an object
	Lead       int    // where the key starts, or else the value
	Start, End int
	comma      int  // offset of the comma after the value, or 0
	Kind       byte // the value's first byte
	Items      []*Node
}

// Text returns the value of a string in src, and "" for anything else.
func (n *Node) Text(src []byte) (text string) {
	if n.Kind == '"' {
		_ = json.Unmarshal(src[n.Start:n.End], &text) // Tree has checked it
	}
	return text
}

func (n *Node) isContainer() bool { return n.Kind == '{' || n.Kind == '[' }

type parser struct {
	src []byte
	pos int
}

// Tree reads any value from a decoded text. It returns nil for a source of only white space and comments.
func Tree(src []byte) (*Node, error) {
	p := &parser{src: src}
	if err := p.skip(); err != nil || p.pos == len(src) {
		return nil, err
	}
	root, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if p.pos < len(src) {
		return nil, p.expected("the end of the file")
	}
	return root, nil
}

func (p *parser) errorf(format string, args ...any) error {
	line := 1 + bytes.Count(p.src[:p.pos], []byte("\n"))
	return fmt.Errorf("invalid JSON at line %d: %s", line, fmt.Sprintf(format, args...))
}

func (p *parser) expected(what string) error {
	if p.pos == len(p.src) {
		return p.errorf("expected %s, but the file ends", what)
	}
	return p.errorf("expected %s, found %+q", what, bytes.Runes(p.src[p.pos:])[0])
}

func (p *parser) peek() byte {
	if p.pos == len(p.src) {
		return 0
	}
	return p.src[p.pos]
}

// skip passes white space and comments.
func (p *parser) skip() error {
	for {
		rest := bytes.TrimLeft(p.src[p.pos:], space)
		p.pos = len(p.src) - len(rest)
		switch {
		case bytes.HasPrefix(rest, []byte("//")):
			n := bytes.IndexAny(rest, "\r\n")
			if n < 0 {
				n = len(rest)
			}
			p.pos += n
		case bytes.HasPrefix(rest, []byte("/*")):
			n := bytes.Index(rest[2:], []byte("*/"))
			if n < 0 {
				return p.errorf("a comment is never closed")
			}
			p.pos += n + len("/**/")
		default:
			return nil
		}
	}
}

// value reads one value and the white space after it.
func (p *parser) value(depth int) (*Node, error) {
	n := &Node{Lead: p.pos, Start: p.pos, Kind: p.peek()}
	var err error
	switch {
	case depth > maxDepth:
		err = p.errorf("nested more than %d levels deep", maxDepth)
	case n.isContainer():
		err = p.container(n, depth)
	default:
		err = p.scalar()
	}
	if err != nil {
		return nil, err
	}
	n.End = p.pos
	return n, p.skip()
}

func (p *parser) scalar() error {
	end := p.pos
	if p.peek() == '"' {
		for end++; end < len(p.src) && p.src[end] != '"'; end++ {
			if p.src[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(p.src))
		if !json.Valid(p.src[p.pos:end]) {
			return p.errorf("a string is not closed on its line, or has a bad escape")
		}
	} else {
		for end < len(p.src) && strings.IndexByte(space+",]}/", p.src[end]) < 0 {
			end++
		}
		if !json.Valid(p.src[p.pos:end]) {
			return p.expected("a value")
		}
	}
	p.pos = end
	return nil
}

func (p *parser) container(n *Node, depth int) error {
	closer := byte(']')
	if n.Kind == '{' {
		closer = '}'
	}
	p.pos++
	for {
		if err := p.skip(); err != nil {
			return err
		}
		if p.peek() == closer {
			p.pos++
			return nil
		}
		item, err := p.item(n.Kind == '{', depth+1)
		if err != nil {
			return err
		}
		n.Items = append(n.Items, item)
		if p.peek() == ',' {
			item.comma = p.pos
			p.pos++
		} else if p.peek() != closer {
			return p.expected(fmt.Sprintf("',' or '%c'", closer))
		}
	}
}

func (p *parser) item(keyed bool, depth int) (*Node, error) {
	if !keyed {
		return p.value(depth)
	}
	if p.peek() != '"' {
		return nil, p.expected("a key in double quotes")
	}
	key, err := p.value(depth)
	if err != nil {
		return nil, err
	}
	if p.peek() != ':' {
		return nil, p.expected("':'")
	}
	p.pos++
	if err := p.skip(); err != nil {
		return nil, err
	}
	n, err := p.value(depth)
	if err != nil {
		return nil, err
	}
	n.Lead = key.Start
	return n, json.Unmarshal(p.src[key.Start:key.End], &n.Key)
}
