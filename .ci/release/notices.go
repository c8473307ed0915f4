package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const preface = `memo includes the works below, each under its own terms and unmodified, but for
the vocabularies, of which it holds a Bloom filter. The source of a Go module
can be had with "go mod download MODULE@VERSION".

Code that GCC adds to every program comes under the GCC Runtime Library
Exception, which asks for no notice.
`

// carried names, for each package that holds works which its module's licence
// does not cover, their files in the notices folder.
func carried() map[string][]string {
	const sitter = "github.com/smacker/go-tree-sitter"
	return map[string][]string{
		sitter:                            {"tree-sitter", "icu"},
		sitter + "/cpp":                   {"tree-sitter-cpp"},
		sitter + "/csharp":                {"tree-sitter-c-sharp"},
		sitter + "/java":                  {"tree-sitter-java"},
		sitter + "/kotlin":                {"tree-sitter-kotlin"},
		sitter + "/php":                   {"tree-sitter-php"},
		sitter + "/python":                {"tree-sitter-python"},
		sitter + "/ruby":                  {"tree-sitter-ruby"},
		sitter + "/rust":                  {"tree-sitter-rust"},
		sitter + "/swift":                 {"tree-sitter-swift"},
		sitter + "/typescript/tsx":        {"tree-sitter-typescript"},
		sitter + "/typescript/typescript": {"tree-sitter-typescript"},

		"github.com/memo/memo/internal/tokens/internal/vocab": {"tiktoken", "anthropic-tokenizer"},
	}
}

var noticeName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents)([-._].*)?$`)

// A linked is a package in the binary, as `go list` describes it.
type linked struct {
	ImportPath, Dir  string
	Standard         bool
	CFiles, CgoFiles []string
	Module           struct {
		Path, Version, Dir string
		Main               bool
	}
}

// notices maps a heading to the file that has its text.
type notices map[string]string

func (b *build) gatherNotices() ([]byte, error) {
	list, err := b.goTool("list", "-deps", "-json", "./cmd/memo")
	if err != nil {
		return nil, err
	}
	found, unlinked := notices{}, carried()
	for decoder := json.NewDecoder(bytes.NewReader(list)); decoder.More(); {
		var p linked
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if err := found.add(p, filepath.Join(b.source, ".ci/release/notices")); err != nil {
			return nil, err
		}
		delete(unlinked, p.ImportPath)
	}
	if len(unlinked) > 0 {
		return nil, fmt.Errorf("%s moved or went: correct the table in notices.go", slices.Sorted(maps.Keys(unlinked)))
	}
	for _, name := range b.runtimes {
		found["The C runtime, from Debian's "+name] = filepath.Join("/usr/share/doc", name, "copyright")
	}
	return found.text()
}

func (n notices) add(p linked, noticesDir string) error {
	works := carried()[p.ImportPath]
	for _, work := range works {
		n[work] = filepath.Join(noticesDir, work+".txt")
	}
	switch {
	case p.Module.Main:
		return nil
	case p.Standard:
		goRoot := strings.TrimSuffix(p.Dir, "/src/"+p.ImportPath)
		return n.addUpTo(goRoot, p.Dir, "Go")
	case len(p.CFiles)+len(p.CgoFiles) > 0 && works == nil:
		return fmt.Errorf("%s has C code, which may be another's: add its licence to the table in notices.go", p.ImportPath)
	}
	return n.addUpTo(p.Module.Dir, p.Dir, p.Module.Path+"@"+p.Module.Version)
}

// addUpTo takes the notices in dir and each folder above it, as far as top.
func (n notices) addUpTo(top, dir, work string) error {
	licensed := false
	for ; strings.HasPrefix(dir, top); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			kind := noticeName.FindStringSubmatch(strings.ToLower(entry.Name()))
			if kind == nil || entry.IsDir() || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			n[work+": "+path[len(top)+1:]] = path
			licensed = licensed || kind[1] != "notice" && kind[1] != "patents"
		}
	}
	if !licensed {
		return fmt.Errorf("%s has no licence file, so it cannot be shipped", work)
	}
	return nil
}

func (n notices) text() ([]byte, error) {
	text, rule := []byte(preface), strings.Repeat("=", 78)
	for _, heading := range slices.Sorted(maps.Keys(n)) {
		content, err := os.ReadFile(n[heading])
		if err != nil {
			return nil, fmt.Errorf("the notice of %s: %w", heading, err)
		}
		text = fmt.Appendf(text, "\n%s\n%s\n%s\n\n%s\n", rule, heading, rule, bytes.Trim(content, "\r\n"))
	}
	return text, nil
}
