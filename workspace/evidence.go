package workspace

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/keys"
)

// EvidenceKind says what a piece of evidence claims.
type EvidenceKind int

// The kinds of evidence, each with its spelling.
const (
	FileEvidence      EvidenceKind = iota + 1 // package.json
	SymbolEvidence                            // src/cart.ts#Cart.total
	LinesEvidence                             // src/cart.ts:40-52
	QuoteEvidence                             // deploy.yml:"replicas: 3"
	CallsEvidence                             // calls:A->B
	ImportsEvidence                           // imports:A->B
	ItemEvidence                              // item:ID
	RanEvidence                               // ran:npm test
	SaidEvidence                              // said:"we only use pnpm"
	KeyEvidence                               // package.json#scripts.test
	ReferenceEvidence                         // commit:ee5332d, https://example.com/adr/7
)

// Evidence is one parsed piece of evidence.
type Evidence struct {
	Kind        EvidenceKind
	Ref         codegraph.Ref // the file or symbol, or where an edge starts
	To          codegraph.Ref // where an edge ends
	Negated     bool          // the edge is claimed absent
	First, Last int           // lines, from 1, inclusive
	Text        string        // the quote, id, command, words, key or reference
}

// ParseEvidence reads the one spelling that the CLI, MCP and the SDK share.
// Quotes are taken literally, from the first quote mark to the last. Paths are
// cleaned, and not checked: a checkout decides which it will read.
func ParseEvidence(spelling string) (Evidence, error) {
	e, err := parseEvidence(strings.TrimSpace(spelling))
	if err == nil && e.String() != spelling {
		// Cleaning can give a path such as ./ran:x another meaning.
		if again, _ := parseEvidence(strings.TrimSpace(e.String())); again != e {
			err = errors.New("its path can be read in two ways; write it plainly from the repo's root, as in src/cart.ts#Cart.total")
		}
	}
	if err != nil {
		return Evidence{}, fmt.Errorf("evidence %q: %w", spelling, err)
	}
	return e, nil
}

func parseEvidence(s string) (Evidence, error) {
	prefix, rest, _ := strings.Cut(s, ":")
	if len(prefix) == len(s) {
		return parseLocation(s)
	}
	if scheme := strings.ToLower(prefix); (scheme == "https" || scheme == "http") && strings.HasPrefix(rest, "//") {
		if strings.Trim(rest, "/") == "" || strings.ContainsFunc(rest, unicode.IsSpace) {
			return Evidence{}, errors.New("a link needs a host and has no spaces, as in https://example.com/adr/7")
		}
		return Evidence{Kind: ReferenceEvidence, Text: scheme + ":" + rest}, nil
	}
	rest = strings.TrimSpace(rest)
	switch prefix {
	case "commit":
		if id := strings.ToLower(rest); len(id) >= 4 && len(id) <= 64 && strings.Trim(id, "0123456789abcdef") == "" {
			return Evidence{Kind: ReferenceEvidence, Text: "commit:" + id}, nil
		}
	case "calls", "!calls":
		return parseEdge(CallsEvidence, prefix[0] == '!', rest)
	case "imports", "!imports":
		return parseEdge(ImportsEvidence, prefix[0] == '!', rest)
	case "item":
		if rest = strings.ToLower(rest); !IsIDPrefix(rest) {
			return Evidence{}, errors.New("item: takes a note's id, as in item:3f9a1c2b")
		}
		return Evidence{Kind: ItemEvidence, Text: rest}, nil
	case "ran":
		if rest = unquoteCommand(rest); rest == "" {
			return Evidence{}, errors.New("ran: takes a command, as in ran:npm test")
		}
		return Evidence{Kind: RanEvidence, Text: rest}, nil
	case "said":
		if len(rest) >= 2 && rest[0] == '"' && rest[len(rest)-1] == '"' {
			rest = rest[1 : len(rest)-1]
		}
		if strings.TrimSpace(rest) == "" {
			return Evidence{}, errors.New(`said: takes the user's words, as in said:"we only use pnpm"`)
		}
		return Evidence{Kind: SaidEvidence, Text: rest}, nil
	}
	return parseLocation(s)
}

// unquoteCommand drops quotes around a whole command, which a writer may add as
// for said:.
func unquoteCommand(command string) string {
	for len(command) >= 2 && strings.ContainsRune("\"'`", rune(command[0])) && strings.IndexByte(command[1:], command[0]) == len(command)-2 {
		command = strings.TrimSpace(command[1 : len(command)-1])
	}
	return command
}

func parseLocation(s string) (Evidence, error) {
	if file, quote, ok := strings.Cut(s, `:"`); ok {
		quote, closed := strings.CutSuffix(quote, `"`)
		if !closed || strings.TrimSpace(quote) == "" {
			return Evidence{}, errors.New(`a quote needs text and a closing ", as in deploy.yml:"replicas: 3"`)
		}
		ref, err := fileRef(file)
		return Evidence{Kind: QuoteEvidence, Ref: ref, Text: quote}, err
	}
	if file, key := cutKey(s); key != "" {
		ref, err := fileRef(file)
		return Evidence{Kind: KeyEvidence, Ref: ref, Text: key}, err
	}
	if i := strings.LastIndexByte(s, ':'); i >= 0 && i+1 < len(s) && strings.Trim(s[i+1:], "0123456789-") == "" {
		return parseLines(s[:i], s[i+1:])
	}
	ref, err := parseRef(s)
	if ref.Name != "" {
		return Evidence{Kind: SymbolEvidence, Ref: ref}, err
	}
	return Evidence{Kind: FileEvidence, Ref: ref}, err
}

func parseLines(file, span string) (Evidence, error) {
	from, to, isRange := strings.Cut(span, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if firstErr != nil || lastErr != nil || first < 1 || last < first {
		return Evidence{}, errors.New("lines count from 1 and run upwards, as in src/cart.ts:40-52")
	}
	ref, err := fileRef(file)
	return Evidence{Kind: LinesEvidence, Ref: ref, First: first, Last: last}, err
}

func parseEdge(kind EvidenceKind, negated bool, ends string) (Evidence, error) {
	from, to, ok := strings.Cut(ends, "->")
	if !ok {
		return Evidence{}, errors.New("an edge has two ends, as in calls:src/a.ts#f->src/b.ts#g or imports:src/a.ts->src/b.ts")
	}
	e := Evidence{Kind: kind, Negated: negated}
	var err error
	if e.Ref, err = parseRef(from); err != nil {
		return e, err
	}
	if e.To, err = parseRef(to); err != nil {
		return e, err
	}
	if kind == ImportsEvidence && (e.Ref.Name != "" || e.To.Name != "") {
		return e, fmt.Errorf("an import joins two files, as in imports:%s->%s", e.Ref.Path, e.To.Path)
	}
	return e, nil
}

// cutKey splits at the first # after the name of a file that has keys. The key may
// have any character, as in package.json#exports../sub.
func cutKey(s string) (file, key string) {
	for i := range len(s) {
		if s[i] == '#' && keys.Format(strings.TrimSpace(s[:i])) != "" {
			return s[:i], strings.TrimSpace(s[i+1:])
		}
	}
	return s, ""
}

// parseRef splits at the first # after an extension in the last path element, because
// a folder may have one (C#/), a file (C#.md), and a private method (Cart.#total).
func parseRef(s string) (codegraph.Ref, error) {
	file, name := s, ""
	for i := strings.LastIndexByte(s, '/') + 1; i < len(s); i++ {
		if s[i] == '#' && hasExtension(s[:i]) {
			file, name = s[:i], s[i+1:]
			break
		}
	}
	ref, err := fileRef(file)
	ref.Name = strings.TrimSpace(name)
	return ref, err
}

func hasExtension(file string) bool {
	ext := path.Ext(strings.TrimSpace(file))
	return len(ext) > 1 && unicode.IsLetter(rune(ext[1])) && !strings.ContainsAny(ext, `#\`)
}

// spellPath escapes each # that would be taken for the end of the file's name, as in
// draft.md\#2.
func spellPath(file string) string {
	for i := len(file) - 1; i > 0; i-- {
		if file[i] == '#' && (hasExtension(file[:i]) && !strings.Contains(file[i:], "/") || keys.Format(strings.TrimSpace(file[:i])) != "") {
			file = file[:i] + `\` + file[i:]
		}
	}
	return file
}

func fileRef(file string) (codegraph.Ref, error) {
	if file = path.Clean(strings.ReplaceAll(strings.TrimSpace(file), `\#`, "#")); file == "." {
		return codegraph.Ref{}, errors.New("it names no file; write a path from the repo's root, as in src/cart.ts#Cart.total")
	}
	return codegraph.Ref{Path: file}, nil
}

// String returns the canonical spelling, which parses back to e.
func (e Evidence) String() string {
	switch e.Kind {
	case LinesEvidence:
		if e.First == e.Last {
			return fmt.Sprintf("%s:%d", spellPath(e.Ref.Path), e.First)
		}
		return fmt.Sprintf("%s:%d-%d", spellPath(e.Ref.Path), e.First, e.Last)
	case QuoteEvidence:
		return e.Ref.Path + `:"` + e.Text + `"`
	case KeyEvidence:
		return spellPath(e.Ref.Path) + "#" + e.Text
	case ReferenceEvidence:
		return e.Text
	case CallsEvidence:
		return e.edge("calls:")
	case ImportsEvidence:
		return e.edge("imports:")
	case ItemEvidence:
		return "item:" + e.Text
	case RanEvidence:
		return "ran:" + e.Text
	case SaidEvidence:
		return `said:"` + e.Text + `"`
	default:
		return spellRef(e.Ref)
	}
}

func (e Evidence) edge(prefix string) string {
	if e.Negated {
		prefix = "!" + prefix
	}
	return prefix + spellRef(e.Ref) + "->" + spellRef(e.To)
}

func spellRef(ref codegraph.Ref) string {
	if ref.Name == "" {
		return spellPath(ref.Path)
	}
	return spellPath(ref.Path) + "#" + ref.Name
}

// IsHistory reports whether the evidence is something that happened, which no
// change to the code can undo.
func (e Evidence) IsHistory() bool { return e.Kind == RanEvidence || e.Kind == SaidEvidence }
