package verify

import (
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/codegraph"
)

// canonical returns the name of the symbol that ref spells as its language does,
// perhaps with a package or namespace, or else ref's own.
func canonical(tree Tree, ref codegraph.Ref) string {
	if ref.Name == "" || codegraph.ScopedFamily(ref.Path) == "" {
		return ref.Name
	}
	outline, _ := tree.Outline(ref.Path)
	content, _ := tree.Read(ref.Path)
	for name := ref.Name; ; {
		dotted := codegraph.Dotted(name)
		// A Rust macro is called as name!, and Java's tools write Outer$Inner.
		for _, spelling := range [...]string{name, dotted, strings.TrimSuffix(dotted, "!"), strings.ReplaceAll(dotted, "$", ".")} {
			if _, found := outline.find(spelling); found {
				return spelling
			}
		}
		qualifier, rest, _ := strings.Cut(dotted, ".")
		isType := slices.ContainsFunc(outline.Symbols, func(s codegraph.Declaration) bool { return strings.HasPrefix(s.Name, qualifier+".") })
		if rest == "" || isType || unicode.IsUpper(rune(qualifier[0])) && !HasTerm(content, qualifier) {
			return ref.Name
		}
		name = rest
	}
}
