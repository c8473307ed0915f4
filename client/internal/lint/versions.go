package lint

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/internal/once"
)

type versionPatterns struct{ stated, pinned *regexp.Regexp }

var versions = once.Value[versionPatterns]{Make: func() versionPatterns {
	return versionPatterns{
		stated: pattern(`([A-Za-z][\w.-]*\w)[*` + "`" + `]*(?:[:@]|:?[*]* +(?:version:? )?(>= ?|≥ ?)?[*` + "`" + `]*v?)(\d+(?:\.\d+)*)(\+| or (?:later|newer|higher))?`),
		pinned: pattern(`^(?:\[\w+\])?["']?\s*[:=,@]?\s*(?:\{\s*version\s*=\s*)?["']?([\^~>=]*)\s*v?(\d+(?:\.\d+)*)`),
	}
}}

// pin is the version that a file gives a tool or a dependency.
type pin struct {
	file, version string
	isFloor       bool // later ones will do
}

func pinsVersions(name string) bool {
	base := path.Base(name)
	return !lang.Vendored(name) && !isSample(name) && (strings.HasPrefix(base, "Dockerfile") || slices.Contains([]string{
		"package.json", "composer.json", "go.mod", "pyproject.toml", "requirements.txt", "Cargo.toml", "Gemfile", "pubspec.yaml",
		".tool-versions", ".nvmrc", ".node-version", ".python-version", ".ruby-version", "compose.yml", "docker-compose.yml",
	}, base))
}

// pins finds a name's versions. A language has another name in its own manifest.
func (h *history) pins(v version, name string) (found []pin) {
	text := strings.ToLower(h.text(v))
	text = strings.NewReplacer("requires-python", "python", "rust-version", "rust").Replace(text)
	if base := path.Base(v.path); base == "."+name+"-version" || base == ".nvmrc" && name == "node" {
		text = name + " " + text
	}
	for u := range uses(text, name) {
		m := versions.Get().pinned.FindStringSubmatch(u.after)
		isWhole := !strings.HasSuffix(u.before, "-") && !strings.HasSuffix(u.before, "/")
		if m != nil && isWhole && !strings.Contains(u.before, "::") {
			isFloor := strings.Contains(m[1], ">") || name == "go" || name == "rust"
			found = append(found, pin{v.path, m[2], isFloor})
		}
	}
	return found
}

// compareVersions goes by the parts that both have, so 1.24 is 1.24.3.
func compareVersions(a, b string) int {
	as, bs := strings.Split(a, "."), strings.Split(b, ".")
	for i := range min(len(as), len(bs)) {
		x, _ := strconv.Atoi(as[i])
		y, _ := strconv.Atoi(bs[i])
		if x != y {
			return x - y
		}
	}
	return 0
}

// checkVersions checks statements such as "Go 1.24+" and "React 18". A word before a
// number is such a statement only if a manifest once gave it that version.
func (l *linter) checkVersions(d *document) {
	files := slices.DeleteFunc(slices.Clone(l.now.paths), func(name string) bool { return !pinsVersions(name) })
	pins := map[string][]pin{}
	for _, b := range d.Blocks {
		if b.Kind == markdown.Code {
			continue
		}
		sentences := refs.NewSentences(b)
		for i, span := range b.Spans {
			if span.Kind == markdown.Target || span.Struck {
				continue
			}
			for _, at := range versions.Get().stated.FindAllStringSubmatchIndex(span.Text, -1) {
				word, stated := span.Text[at[2]:at[3]], span.Text[at[6]:at[7]]
				name := strings.TrimSuffix(strings.ToLower(word), ".js")
				if _, known := pins[name]; !known {
					pins[name] = nil
					for _, file := range files {
						pins[name] = append(pins[name], l.past.pins(l.now.current(file), name)...)
					}
				}
				m := mention{refs.Ref{Text: span.Text[at[0]:at[1]], Offset: span.Offset + at[0]}, d, b}
				m.Before, m.After = sentences.Around(i, at[0], at[1]-at[0])
				if f, dead := l.judgeVersion(m, name, stated, at[4] >= 0 || at[8] >= 0, pins[name]); dead {
					f.Reference = word + " " + stated
					l.report(m, f)
				}
			}
		}
	}
}

func (l *linter) judgeVersion(m mention, name, stated string, orLater bool, pins []pin) (Finding, bool) {
	if slices.ContainsFunc(pins, func(p pin) bool { return compareVersions(stated, p.version) == 0 }) {
		return Finding{}, false
	}
	for _, p := range pins {
		// "18+" allows for 19, unless 19 has become the least that works.
		isOlder := compareVersions(stated, p.version) < 0
		if !isOlder || orLater && !p.isFloor || !slices.Contains(refs.Readings(".", m.doc.dir()), path.Dir(p.file)) {
			continue
		}
		edits := l.past.edits[p.file]
		for _, e := range slices.Backward(edits[max(len(edits)-maxVersions, 0):]) {
			if !slices.ContainsFunc(l.past.pins(e.before(), name), func(old pin) bool { return compareVersions(stated, old.version) == 0 }) {
				continue
			}
			// A version that was already behind when it was written may be history, or the oldest that is supported.
			if l.past.firstNamed(m) < e.step && l.claims(m, e.step) {
				f := l.past.happened(Value, e.step, "is now %s in %s: it changed", p.version, p.file)
				f.Suggestion = p.version
				return f, true
			}
			break
		}
	}
	return Finding{}, false
}
