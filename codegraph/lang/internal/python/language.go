// Package python extracts facts and fingerprints from Python, and facts from
// pyproject.toml.
package python

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/smacker/go-tree-sitter/python"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
	"github.com/memo/memo/internal/once"
)

type node = syntax.Node

var grammar = once.Value[*syntax.Grammar]{Make: func() *syntax.Grammar { return syntax.NewGrammar(python.GetLanguage()) }}

// For returns the language of a file name.
func For(name string) (extract.Language, bool) {
	if name == "pyproject.toml" {
		return extract.Language{Name: "pyproject", Version: 2, Extract: extractProject}, true
	}
	ext := path.Ext(name)
	return extract.Language{Name: "python", Version: 3, FingerprintVersion: 1, Extract: extractSource, Declarations: declarations},
		ext == ".py" || ext == ".pyi"
}

// maxBrackets bounds the nesting that the TOML parser, which recurses, can meet.
const maxBrackets = 10000

// extractProject reads where the usual build tools are told to find packages.
func extractProject(text string) (*facts.File, error) {
	b := facts.NewBuilder(facts.Python)
	var project map[string]any
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil, syntax.ErrTooDeep
	}
	if err := toml.Unmarshal([]byte(text), &project); err != nil {
		// The parser's own message may quote the file, which stays on this machine.
		invalid, _ := errors.AsType[toml.ParseError](err)
		before := text[:min(max(invalid.Position.Start, 0), len(text))] // its Line is one too far at a line's end
		return nil, fmt.Errorf("invalid TOML at line %d", 1+strings.Count(before, "\n"))
	}
	var roots []string
	for _, key := range [...]string{
		"setuptools/package-dir/", "setuptools/packages/find/where", "poetry/packages/from", "pdm/build/package-dir",
		"maturin/python-source", "uv/build-backend/module-root", "pytest/ini_options/pythonpath", "pytest/pythonpath",
	} {
		roots = append(roots, stringsAt(project["tool"], strings.Split(key, "/"))...)
	}
	for _, pkg := range stringsAt(project["tool"], []string{"hatch", "build", "targets", "wheel", "packages"}) {
		roots = append(roots, path.Dir(path.Clean(pkg)))
	}
	b.Settings = []facts.Setting{{Key: facts.PythonRoots, Values: slices.DeleteFunc(roots, path.IsAbs)}}
	return b.File, nil
}

// stringsAt follows keys through tables, and through every item of a list.
func stringsAt(value any, keys []string) (found []string) {
	switch v := value.(type) {
	case string:
		if len(keys) == 0 {
			return []string{v}
		}
	case map[string]any:
		if len(keys) > 0 {
			return stringsAt(v[keys[0]], keys[1:])
		}
	case []any:
		for _, item := range v {
			found = append(found, stringsAt(item, keys)...)
		}
	case []map[string]any:
		for _, item := range v {
			found = append(found, stringsAt(item, keys)...)
		}
	}
	return found
}
