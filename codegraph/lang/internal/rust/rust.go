// Package rust describes Rust to package scoped, and reads Cargo.toml.
package rust

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/rust"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
	"github.com/memo/memo/internal/once"
)

var (
	//go:embed query.scm
	query string
	//go:embed format.scm
	format string
)

// Language is Rust.
var Language = scoped.Language{
	Name: "rust", Family: family, Version: 1, FingerprintVersion: 1,
	Extensions: ".rs",
	Vendored:   "/target target/debug target/release target/package target/*/debug target/*/release vendor third_party .cargo",
	Manifest:   manifest,

	Grammar: rust.GetLanguage, Query: &query, Format: &format,

	Names:      "identifier field_identifier shorthand_field_identifier crate super",
	TypeNames:  "type_identifier primitive_type",
	Comments:   "line_comment block_comment",
	Strings:    "string_literal raw_string_literal char_literal",
	Attributes: "attribute_item",

	Parse:        func(g *syntax.Grammar, text string) (*syntax.Tree, error) { return g.ParseNested(text, macroArguments) },
	Imports:      func(n syntax.Node) []scoped.Import { return imports(n.Field("argument"), nil) },
	Interpolated: formatted,
}

const family = "rust"

// imports flattens a tree of paths.
func imports(n syntax.Node, prefix []string) (found []scoped.Import) {
	switch n.Kind() {
	case "use_list":
		for child := range n.Children() {
			found = append(found, imports(child, prefix)...)
		}
		return found
	case "scoped_use_list":
		return imports(n.Field("list"), extend(prefix, n.Field("path")))
	case "use_wildcard":
		return []scoped.Import{{Name: facts.Glob, Path: extend(prefix, n.First())}}
	case "use_as_clause":
		return []scoped.Import{{Name: n.Field("alias").Text(), Path: extend(prefix, n.Field("path"))}}
	}
	if path := extend(prefix, n); len(path) > 0 {
		found = append(found, scoped.Import{Name: path[len(path)-1], Path: path})
	}
	return found
}

// extend adds a path's names to a copy of prefix. After other names, self adds none.
func extend(prefix []string, path syntax.Node) []string {
	const longest = 50
	switch {
	case path.Kind() == "scoped_identifier":
		return extend(extend(prefix, path.Field("path")), path.Field("name"))
	case !path.Exists() || path.Kind() == "self" && len(prefix) > 0 || len(prefix) == longest:
		return prefix
	}
	return append(prefix[:len(prefix):len(prefix)], strings.TrimPrefix(path.Text(), "r#"))
}

// formatted returns the constants that a macro's string names, as in "{MAX:>WIDTH$}".
func formatted(literal syntax.Node) (names []string) {
	if !literal.Parent().Parent().Is("macro_invocation") {
		return nil
	}
	for _, field := range strings.Split(strings.ReplaceAll(literal.Text(), "{{", ""), "{")[1:] {
		field, _, _ = strings.Cut(field, "}")
		names = append(names, constantName.Get().FindAllString(field+":", -1)...)
	}
	for i, name := range names {
		names[i] = name[:len(name)-1]
	}
	return names
}

var constantName = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(`^[A-Z][A-Z_0-9]*:|\b[A-Z][A-Z_0-9]*\$`)
}}

func manifest(name string) (extract.Language, bool) {
	return extract.Language{Name: "cargo", Version: 1, Extract: extractManifest}, name == "Cargo.toml"
}

// extractManifest reads what a package's library is called, here and in its dependencies.
func extractManifest(text string) (*facts.File, error) {
	cargo, err := extract.TOML(text)
	if err != nil {
		return nil, err
	}
	b := facts.NewBuilder(family)
	b.Settings = []facts.Setting{
		{Key: facts.CargoPackage, Values: extract.StringsAt(cargo, "package", "name")},
		{Key: facts.CargoLibrary, Values: extract.StringsAt(cargo, "lib", "name")},
		{Key: facts.CargoRoot, Values: extract.StringsAt(cargo, "lib", "path")},
	}
	workspace, _ := cargo["workspace"].(map[string]any)
	for _, table := range [...]any{cargo["dependencies"], cargo["dev-dependencies"], cargo["build-dependencies"], workspace["dependencies"]} {
		dependencies, _ := table.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(dependencies)) {
			if renamed := extract.StringsAt(dependencies[name], "package"); renamed != nil {
				b.Settings = append(b.Settings, facts.Setting{Key: facts.CargoRename, Name: name, Values: renamed})
			}
		}
	}
	return b.File, nil
}
