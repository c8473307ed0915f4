package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/refs"
)

// checkModule checks a file that is named as code imports it: `@/util/fmt` or
// `app.models`. Only history tells such a name from a dependency's.
func (l *linter) checkModule(m mention) {
	stem, isAlias := strings.CutPrefix(m.Text, "@/")
	isDotted := m.Symbol == m.Text && !strings.Contains(m.Text, "/") && !l.hasKnownExtension(m.Text)
	if m.Form != refs.Quoted || !isAlias && !isDotted {
		return
	}
	files := spellings(stem)
	if isDotted {
		stem = strings.ReplaceAll(stem, ".", "/")
		files = []string{stem + ".py", stem + "/__init__.py"}
	}
	var former []string
	for _, file := range files {
		former = append(former, l.past.Ending(file)...)
	}
	if len(former) != 1 || len(l.namesakes(stem)) > 0 || isDotted && l.mayExport(path.Dir(stem), path.Base(stem)) {
		return
	}
	if step := l.past.removal(former[0]); l.past.firstNamed(m) < step && l.claims(m, step) {
		f := l.past.pathFinding(former[0], l.past.follow(former[0]))
		f.unlessIgnored = former
		l.report(m, f)
	}
}

// mayExport allows for a Python module that became a name of the one above it.
func (l *linter) mayExport(parent, name string) bool {
	files := slices.Concat(l.now.Ending(parent+".py"), l.now.Ending(parent+"/__init__.py"))
	return slices.ContainsFunc(files, func(file string) bool { return hasInCode(l.past.text(l.now.current(file)), name) })
}
