package langtest

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/codegraph"
)

// Syntax is what Properties must know of a language.
type Syntax struct {
	Comment    string // what starts one that runs to the line's end
	FreeLayout bool   // a line may be broken at any space
}

// Properties checks the fingerprints of each testdata/sample* file. No changed
// literal, operator or type is missed, even after a seeded syntax error, and white
// space and comments never count.
//
// A sample has only line comments, no string that spans lines, and nothing in a
// symbol that a formatter may change.
func Properties(t *testing.T, syntax Syntax) {
	paths, _ := filepath.Glob("testdata/sample*")
	if len(paths) == 0 {
		t.Fatal("no samples in testdata")
	}
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		s := newSample(t, path, string(src), syntax)
		t.Run(filepath.Base(path)+"/changes", s.changes)
		t.Run(filepath.Base(path)+"/damaged", s.damaged)
		t.Run(filepath.Base(path)+"/layout", s.layout)
	}
}

type sample struct {
	Syntax
	path    string
	tokens  []string // all of the text
	symbols []codegraph.Declaration
	edits   []edit
}

type edit struct {
	token, line int
	text        string
}

func newSample(t *testing.T, path, src string, syntax Syntax) *sample {
	token := regexp.MustCompile(regexp.QuoteMeta(syntax.Comment) + `.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\w+|[-+*/%<>=!&|]+|\n| +|.`)
	s := &sample{Syntax: syntax, path: path, tokens: token.FindAllString(src, -1), symbols: Declarations(t, path, src)}
	line := 1
	for i, text := range s.tokens {
		line += strings.Count(text, "\n")
		if changed := change(text); changed != "" && len(s.around(line)) > 0 {
			s.edits = append(s.edits, edit{i, line, changed})
		}
	}
	if len(s.edits) < 20 {
		t.Fatalf("%s has only %d places to change", path, len(s.edits))
	}
	return s
}

// change returns another literal, operator or type, or "" for any other token.
func change(token string) string {
	swaps := strings.Fields("+ - * / < <= > >= == != && || += -= << >> & | true false int long u32 u64 float double")
	switch i, first := slices.Index(swaps, token), token[0]; {
	case i >= 0:
		return swaps[i^1]
	case first == '"' && len(token) > 1:
		return `" ` + token[1:]
	case first == '\'' && len(token) > 1:
		return `'~'`
	case '0' <= first && first <= '9':
		return "7" + token
	case 'A' <= first && first <= 'Z':
		return token + "X"
	}
	return ""
}

// around returns the symbols that hold a line, from its first token to its last.
func (s *sample) around(line int) []codegraph.Declaration {
	return slices.DeleteFunc(slices.Clone(s.symbols), func(d codegraph.Declaration) bool { return line < d.Line || line > d.EndLine })
}

func (s *sample) hashes(t *testing.T, tokens []string) map[string][2]string {
	byName := map[string][2]string{}
	for _, d := range Declarations(t, s.path, strings.Join(tokens, "")) {
		byName[d.Name] = [2]string{d.Fingerprint, d.Shape + strings.Join(d.Names, " ")}
	}
	return byName
}

// check makes an edit, which each symbol that spans its line must notice, and one
// of those that start or end there. A symbol that is gone has noticed.
func (s *sample) check(t *testing.T, tokens []string, before map[string][2]string, e edit) {
	t.Helper()
	tokens = slices.Clone(tokens)
	tokens[e.token] = e.text
	after, noticed := s.hashes(t, tokens), false
	for _, d := range s.around(e.line) {
		old, existed := before[d.Name]
		differs := !existed || after[d.Name][0] != old[0] && after[d.Name][1] != old[1]
		if noticed = noticed || differs; !differs && d.Line < e.line && e.line < d.EndLine {
			t.Fatalf("%s misses %s in place of %s on line %d:\n%s", d.Name, e.text, s.tokens[e.token], e.line, strings.Join(tokens, ""))
		}
	}
	if !noticed {
		t.Fatalf("%s in place of %s on line %d is missed:\n%s", e.text, s.tokens[e.token], e.line, strings.Join(tokens, ""))
	}
}

func (s *sample) changes(t *testing.T) {
	before := s.hashes(t, s.tokens)
	for _, e := range s.edits {
		s.check(t, s.tokens, before, e)
	}
}

// damaged puts the error inside a symbol, and the change soon after it.
func (s *sample) damaged(t *testing.T) {
	junk := []string{"(", ")", "{", "}", "]", "@@", "if", "=", ";;", "\\"}
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		at := r.IntN(len(s.edits) - 1)
		tokens := slices.Clone(s.tokens)
		tokens[s.edits[at].token] += " " + junk[r.IntN(len(junk))] + " "
		s.check(t, tokens, s.hashes(t, tokens), s.edits[min(at+1+r.IntN(5), len(s.edits)-1)])
	}
}

func (s *sample) layout(t *testing.T) {
	before := s.hashes(t, s.tokens)
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		tokens := slices.Clone(s.tokens)
		for i, text := range tokens {
			switch {
			case r.IntN(4) > 0:
			case strings.HasPrefix(text, s.Comment):
				tokens[i] += " and 2 more"
			case text == "\n" && i > 0 && tokens[i-1] != `\`:
				tokens[i] = []string{"\n\n", " " + s.Comment + " note\n", "\n" + s.Comment + " a + 1\n"}[r.IntN(3)]
			case text[0] == ' ' && s.FreeLayout:
				tokens[i] = []string{"\n", "\t", " " + s.Comment + " note\n"}[r.IntN(3)]
			case text[0] == ' ':
				tokens[i] += text
			}
		}
		after := s.hashes(t, tokens)
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if after[name] != before[name] {
				t.Fatalf("seed %d: layout changes %s:\n%s", seed, name, strings.Join(tokens, ""))
			}
		}
	}
}
