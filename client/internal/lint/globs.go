package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/client/internal/refs"
)

// maxAlternatives bounds the braces of a glob, which take exponential time to match.
const maxAlternatives = 4

// matching returns the files that a glob matches, or that are in a folder that it
// matches. Brackets may be a class of characters or part of a name.
func matching(files []string, glob string) (found []string) {
	if strings.Count(glob, "{") > maxAlternatives {
		return files
	}
	glob = strings.Trim(path.Clean(glob), "/")
	literal := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(glob)
	globs := slices.Compact([]string{glob, literal})
	for _, file := range files {
		if slices.ContainsFunc(globs, func(glob string) bool {
			return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
		}) {
			found = append(found, file)
		}
	}
	return found
}

// emptied judges a glob that once matched some files, and now matches none.
func (l *linter) emptied(m mention, former []string) (Finding, bool) {
	if len(former) == 0 {
		return Finding{}, false
	}
	step := l.past.lastTouched(former)
	return l.past.happened(Path, step, "matches nothing: the last match went"), l.past.firstNamed(m) < step && l.claims(m, step)
}

// checkGlob checks a glob of the text. One without a folder, such as *.test.ts, is a convention.
func (l *linter) checkGlob(m mention) {
	folder, _ := doublestar.SplitPattern(m.Path)
	if folder == "." || folder == "/" || len(matching(l.now.paths, "**/"+m.Path)) > 0 {
		return
	}
	for _, glob := range refs.Readings(m.Path, m.doc.dir()) {
		if f, dead := l.emptied(m, matching(l.past.paths, glob)); dead {
			l.reportGlob(m, glob, f)
			return
		}
	}
}

// reportGlob follows the folder that a glob starts with.
func (l *linter) reportGlob(m mention, glob string, f Finding) {
	folder, rest := glob, ""
	if refs.IsGlob(glob) {
		folder, rest = doublestar.SplitPattern(glob)
	}
	if l.now.mayHave(folder) && !l.now.IsFolder(folder) {
		return // it leads into a link
	}
	if l.past.Has(folder) && !l.now.Has(folder) {
		moved := l.past.follow(folder)
		if to := path.Join(moved.to, rest); moved.to != "" && len(matching(l.now.paths, to)) > 0 {
			f = l.past.pathFinding(folder, moved)
			f.Reason = "matches nothing: " + folder + " " + f.Reason
			f.Suggestion = l.respell(m, glob, to)
			if moved.sure && len(pathEdits(m, moved.to)) > 0 {
				f.edits = []replacement{{m.Offset + strings.Index(m.Text, m.Path), m.Path, f.Suggestion}}
			}
		}
	}
	f.unlessIgnored = []string{folder, strings.ReplaceAll(glob, "*", "x")}
	l.report(m, f)
}

// checkRuleGlobs checks the globs that say when a rule is loaded. A rule often
// lists more kinds of file than there are yet, so one that has never matched is
// reported only if the rule can never load.
func (l *linter) checkRuleGlobs(d *document) {
	scope := scopeOf(d.path)
	globs := d.ruleGlobs()
	empty := slices.DeleteFunc(slices.Clone(globs), func(m mention) bool {
		anywhere := !strings.Contains(strings.TrimSuffix(m.Path, "/"), "/")
		return len(matching(l.now.paths, path.Join(scope, m.Path))) > 0 || len(matching(l.now.paths, m.Path)) > 0 ||
			anywhere && len(matching(l.now.paths, "**/"+m.Path)) > 0
	})
	neverLoads := len(empty) == len(globs) && d.Get("alwaysApply") != "true"
	for _, m := range empty {
		glob := path.Join(scope, m.Path)
		f, dead := l.emptied(m, matching(l.past.paths, glob))
		if !dead {
			f = Finding{Kind: Path, Reason: "matches nothing"}
		}
		folder, _ := doublestar.SplitPattern(glob)
		isLost := folder != scope && folder != "." && !l.now.Has(folder) && l.past.Has(folder)
		if dead || neverLoads || isLost {
			l.reportGlob(m, glob, f)
		}
	}
}

func (d *document) ruleGlobs() (globs []mention) {
	for _, field := range d.FrontMatter {
		if !slices.Contains([]string{"paths", "globs", "applyTo"}, field.Key) {
			continue
		}
		offset := field.Start + len(field.Key)
		for _, glob := range globsOf(field) {
			at := strings.Index(d.Source[offset:field.End], glob)
			if at < 0 || strings.HasPrefix(glob, "!") || strings.ContainsAny(glob, `|\`) || !doublestar.ValidatePattern(glob) {
				continue // escaped, an exception, or in a syntax of one harness's own
			}
			globs = append(globs, mention{Ref: refs.Ref{Text: glob, Path: glob, Offset: offset + at}, doc: d})
			offset += at + len(glob)
		}
	}
	return globs
}

// globsOf splits values at the commas that are outside braces.
func globsOf(field markdown.Field) (globs []string) {
	for _, value := range field.Values {
		value, _, _ = strings.Cut(value, " #")
		if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
			value = value[1 : len(value)-1]
		}
		depth, start := 0, 0
		for i, c := range value + "," {
			switch {
			case c == '{':
				depth++
			case c == '}':
				depth--
			case c == ',' && depth == 0:
				globs = append(globs, strings.Trim(value[start:i], ` "'`))
				start = i + 1
			}
		}
	}
	return slices.DeleteFunc(globs, func(glob string) bool { return glob == "" })
}
