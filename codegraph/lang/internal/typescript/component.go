package typescript

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

// format is the name of a kind of file that holds scripts among markup.
type format string

const (
	vue    format = "vue"
	svelte format = "svelte"
	astro  format = "astro"
)

// component is what one such file holds.
type component struct {
	format  format
	dialect dialect
	code    []byte   // the file, with all but its scripts and line ends blanked
	imports []string // of the markup; "" for one that is not known
	tags    []string // that could name a component
	partial bool     // a script may have gone unread
}

func (f format) language() extract.Language {
	return extract.Language{
		Name: string(f), Version: version, FingerprintVersion: fingerprintVersion,
		Extract: f.extract, Declarations: f.declarations,
	}
}

func (f format) declarations(text string) ([]codegraph.Declaration, error) {
	o, err := f.read(text).outline()
	if err != nil {
		return nil, err
	}
	return o.declarations(), nil
}

func (f format) extract(text string) (*facts.File, error) {
	c := f.read(text)
	o, err := c.outline()
	if err != nil {
		return nil, err
	}
	x := o.extract()
	x.Damaged = x.Damaged || c.partial || x.hasRivalImports()
	for _, specifier := range c.imports {
		x.AddImport(specifier)
	}
	x.mention(0, x.Add(facts.Spec{Op: facts.Global, Name: facts.Template}))
	if tags := x.unboundTags(c.tags); f == vue && tags != nil {
		x.Settings = append(x.Settings, facts.Setting{Key: facts.TypeScriptTags, Values: tags})
	}
	return x.File, nil
}

func (c *component) outline() (*outline, error) { return c.dialect.outlineIn(c.format, string(c.code)) }

// unboundTags returns the tags that no script declares, in lower case and without dashes.
func (x *extractor) unboundTags(tags []string) (unbound []string) {
	for _, tag := range tags {
		if x.bindings[scopedName{0, tag}] == nil {
			unbound = append(unbound, strings.Clone(strings.ToLower(strings.ReplaceAll(tag, "-", ""))))
		}
	}
	slices.Sort(unbound)
	return slices.Compact(unbound)
}

// hasRivalImports reports whether one script imports a name that another declares
// otherwise. They are read as one scope, so the name's calls are not known.
func (s *scopes) hasRivalImports() bool {
	for _, b := range s.bindings {
		if len(b.names) > 1 && slices.ContainsFunc(b.names, func(name node) bool { return name.Closest("import_statement").Exists() }) {
			return true
		}
	}
	return false
}

// isSameImport reports whether two names are one import, repeated in another script.
func isSameImport(a, b node) bool {
	source := func(name node) string { return unquote(name.Closest("import_statement").Field("source").Text()) }
	return a.Parent().Text() == b.Parent().Text() && source(a) != "" && source(a) == source(b)
}

// reactiveName returns the name that Svelte's `$: name = …` declares, or the absent node.
func (o *outline) reactiveName(statement node) node {
	name := statement.Field("body").First().Field("left")
	isReactive := o.format == svelte && statement.Field("label").Text() == "$" && !blockScope(statement).Exists()
	if !isReactive || name.Kind() != "identifier" || name.Parent().Kind() != "assignment_expression" || name.Text()[0] == '$' {
		return statement.None()
	}
	return name
}

// storeOf returns the binding of the store that Svelte's `$name` reads, or nil.
func (s *scopes) storeOf(name string) *binding {
	switch name {
	case "$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host":
		return nil
	}
	if store, ok := strings.CutPrefix(name, "$"); ok && s.format == svelte {
		return s.bindings[scopedName{0, store}]
	}
	return nil
}
