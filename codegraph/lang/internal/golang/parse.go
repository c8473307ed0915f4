package golang

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"iter"
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// A piece is a file or, in one with errors, a top-level declaration.
type piece struct {
	*ast.File
	src         string
	positions   *token.File
	linesBefore int
	damaged     bool
	sites       []site // which the extractor finds
}

// parse parses a file. One with errors is parsed again declaration by
// declaration, so that a missing brace cannot swallow the symbols after it.
func parse(text string) (pieces []*piece, damaged bool, err error) {
	whole, err := parsePiece(text, 0)
	if err != nil || !whole.damaged {
		return []*piece{whole}, false, err
	}
	start, lines := 0, 0
	for _, end := range append(cuts(text), len(text)) {
		src := text[start:end]
		if start > 0 {
			src = "package _;" + src
		}
		p, err := parsePiece(src, lines)
		if err != nil {
			return nil, true, err
		}
		pieces = append(pieces, p)
		start, lines = end, lines+strings.Count(src, "\n")
	}
	return pieces, true, nil
}

func parsePiece(src string, linesBefore int) (*piece, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil && strings.Contains(err.Error(), "exceeded max nesting depth") {
		return nil, syntax.ErrTooDeep
	}
	return &piece{file, src, files.File(file.FileStart), linesBefore, err != nil, nil}, nil
}

// cuts returns where each declaration that starts a line begins, with the
// comments above it.
func cuts(text string) (offsets []int) {
	comment := -1
	for t := range tokens(text) {
		startsLine := t.start > 0 && text[t.start-1] == '\n'
		switch t.kind {
		case token.COMMENT:
			if startsLine && comment < 0 {
				comment = t.start
			}
			continue
		case token.FUNC, token.TYPE, token.VAR, token.CONST, token.IMPORT:
			if startsLine && comment >= 0 {
				offsets = append(offsets, comment)
			} else if startsLine {
				offsets = append(offsets, t.start)
			}
		}
		comment = -1
	}
	return offsets
}

type lexeme struct {
	kind  token.Token
	text  string // "\n" for a semicolon that a line's end implies
	start int
}

func tokens(src string) iter.Seq[lexeme] {
	return func(yield func(lexeme) bool) {
		var s scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(src))
		s.Init(file, []byte(src), nil, scanner.ScanComments)
		for {
			pos, kind, text := s.Scan()
			if text == "" {
				text = kind.String()
			}
			if kind == token.EOF || !yield(lexeme{kind, text, file.Offset(pos)}) {
				return
			}
		}
	}
}

// line ignores //line directives, which name lines of some other file.
func (p *piece) line(pos token.Pos) int {
	return p.linesBefore + p.positions.PositionFor(pos, false).Line
}

func (p *piece) text(from, to token.Pos) string {
	start := p.positions.Offset(from)
	return p.src[start:max(start, p.positions.Offset(to))]
}
