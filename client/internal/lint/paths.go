package lint

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/client/internal/refs"
)

func (l *linter) checkPaths(mentions []mention) {
	if len(mentions) > 0 && mentions[0].Form == refs.Drawn {
		l.checkDrawing(mentions)
		return
	}
	for _, m := range mentions {
		if m.Path != "" {
			l.checkPath(m, nil)
			l.checkModule(m)
		}
	}
}

// checkPath is also given the folders that a command has entered.
func (l *linter) checkPath(m mention, entered []string) {
	if m.Form == refs.Quoted && strings.HasPrefix(m.Path, "@") && !l.past.Has(m.Path) {
		m.Path = m.Path[1:]
	}
	readings := refs.Readings(m.Path, m.doc.dir())
	if len(readings) == 0 || strings.ContainsAny(m.Path, "~$") || slices.ContainsFunc(readings, l.exists) {
		return
	}
	var implied []string
	for _, folder := range slices.Concat(entered, l.impliedFolders(m)) {
		implied = append(implied, path.Join(folder, m.Path))
	}
	if slices.ContainsFunc(implied, l.exists) {
		return
	}
	if refs.IsGlob(m.Path) {
		l.checkGlob(m)
		return
	}
	f, dead := l.judgePath(m, readings, implied)
	if !dead {
		return
	}
	if len(entered) > 0 && !slices.ContainsFunc(entered, func(dir string) bool { return l.exists(path.Join(dir, f.Suggestion)) }) {
		f.edits = nil // the command would not find it from where it runs
	}
	f.unlessIgnored = slices.Concat(readings, implied)
	l.report(m, f)
}

// judgePath judges a path that is at none of the places where it could start.
func (l *linter) judgePath(m mention, readings, implied []string) (Finding, bool) {
	namesakes := l.namesakes(m.Path)
	isExact := m.Form == refs.Link || m.Form == refs.Import && (hasExtension(m.Path, ".md") || strings.HasPrefix(m.Path, "./"))
	hasFolder := strings.Contains(strings.Trim(path.Clean(m.Path), "/"), "/")
	former := slices.DeleteFunc(slices.Concat(readings, implied), func(name string) bool { return !l.past.Has(name) })
	if len(former) == 0 && len(namesakes) == 0 && !strings.HasPrefix(m.Path, "/") {
		former = l.past.Ending(m.Path)
		slices.SortStableFunc(former, func(a, b string) int { return l.past.removal(b) - l.past.removal(a) })
	}
	if len(former) == 0 {
		return l.judgeUnknown(m, readings, namesakes, isExact)
	}
	name := former[0]
	step := l.past.removal(name)
	wasNamed := l.past.firstNamed(m) < step
	isRoute := strings.HasPrefix(m.Path, "/") && path.Ext(m.Path) == ""
	switch {
	case isExact:
	case !wasNamed && (!hasFolder || isRoute):
		return Finding{}, false
	case !hasFolder && says(cues.Get().example, m.Before):
		return Finding{}, false
	case len(namesakes) > 0 && (!hasFolder || !wasNamed && m.doc.hintsAt(namesakes, m.Path)):
		return Finding{}, false
	case m.Form == refs.Prose && path.Ext(m.Path) == "" && !strings.HasSuffix(m.Path, "/") && !wasNamed:
		return Finding{}, false
	}
	if !l.claims(m, step) {
		return Finding{}, false
	}
	moved := l.past.follow(name)
	f := l.past.pathFinding(name, moved)
	if isExact {
		f.Reference = m.Path
	}
	mayBeMade := !isExact && !isSource(m.Path) && !isProse(m.Path) && (!wasNamed || !strings.HasSuffix(m.Path, "/"))
	if mayBeMade && len(namesakes) == 0 && (moved.to == "" || !hasFolder) {
		f.unlessInCode = []string{strings.TrimPrefix(m.Path, "./")}
	}
	if moved.to != "" {
		f.Suggestion = l.respell(m, name, moved.to)
		climbsElsewhere := strings.HasPrefix(m.Path, "../") && name != path.Join(m.doc.dir(), m.Path)
		if moved.sure && len(former) == 1 && !climbsElsewhere {
			f.edits = pathEdits(m, f.Suggestion)
		}
	}
	return f, true
}

// judgeUnknown judges a path that history has never seen.
func (l *linter) judgeUnknown(m mention, readings, namesakes []string, isExact bool) (Finding, bool) {
	f := Finding{Kind: Path, Reason: "does not exist"}
	if len(namesakes) == 1 {
		f.Suggestion = l.respell(m, readings[0], namesakes[0])
	}
	if isExact {
		f.Reference = m.Path
		climbsOut := !filepath.IsLocal(path.Join(m.doc.dir(), m.Path))
		isPage := path.Ext(m.Path) == "" && !strings.HasSuffix(m.Path, "/") || hasExtension(m.Path, ".html")
		c := cues.Get()
		isExample := c.placeholder.MatchString(m.Path) || says(c.example, m.Before) || m.under(c.plan, true)
		return f, !climbsOut && !isPage && !path.IsAbs(m.Path) && !isExample
	}
	written := strings.Trim(path.Clean(m.Path), "/")
	isAnchored := strings.Contains(written, "/") && slices.ContainsFunc(readings, func(name string) bool { return l.now.IsFolder(path.Dir(name)) })
	isSpelledOut := strings.HasSuffix(m.Path, "/") || l.hasKnownExtension(written)
	base := path.Base(written)
	if same := l.now.Ending(base); len(same) == 1 && isSample(same[0]) == isSample(written) {
		f.Suggestion = same[0]
	}
	f.unlessInCode = []string{written, `"` + base + `"`, `'` + base + `'`}
	return f, isAnchored && isSpelledOut && len(namesakes) == 0 && m.isPlainClaim()
}

// hasKnownExtension tells a file from a package's member, as in pkg/log.fatal.
func (l *linter) hasKnownExtension(name string) bool {
	return isSource(name) || hasExtension(name, ".md .json .yaml .yml .toml .sql .css .html .proto")
}

// spellings returns a path, and the files that an import of it would find.
func spellings(name string) []string {
	all := []string{name}
	stem := strings.TrimSuffix(name, ".js")
	if stem != name || !isSource(name) {
		for _, ext := range []string{".ts", ".tsx", ".js", ".jsx", ".py", ".go", ".rs", ".vue", ".md"} {
			all = append(all, stem+ext)
		}
	}
	return all
}

func (l *linter) exists(name string) bool { return slices.ContainsFunc(spellings(name), l.now.mayHave) }

func (l *linter) namesakes(written string) (found []string) {
	for _, name := range spellings(strings.TrimSuffix(written, "/")) {
		found = append(found, l.now.Ending(name)...)
	}
	return found
}

// hintsAt reports whether the document speaks of a folder that a path could start in.
func (d *document) hintsAt(namesakes []string, written string) bool {
	depth := strings.Count(path.Clean("/"+written), "/")
	return slices.ContainsFunc(namesakes, func(name string) bool {
		for range depth {
			name = path.Dir(name)
		}
		return indexWord(d.lower, strings.ToLower(path.Base(name))) >= 0
	})
}

// impliedFolders returns those that the text around a mention names, with their parents.
func (l *linter) impliedFolders(m mention) (folders []string) {
	const most = 50 // of one block's references
	for _, b := range slices.Concat([]*markdown.Block{m.block}, m.surroundings(), m.doc.anchors) {
		others := m.doc.mentions(b)
		for _, other := range others[:min(len(others), most)] {
			found := l.now.Find(other.Path, m.doc.dir())
			if other.Path == "" || other.Form == refs.Drawn || other.Offset == m.Offset || len(found) != 1 {
				continue
			}
			for dir := found[0]; dir != "."; dir = path.Dir(dir) {
				if l.now.IsFolder(dir) && !slices.Contains(folders, dir) {
					folders = append(folders, dir)
				}
			}
		}
	}
	return folders
}

// respell writes a new path in the style in which the text has the old one, and from
// the same folder.
func (l *linter) respell(m mention, from, to string) string {
	written := path.Clean(m.Path)
	start, _ := strings.CutSuffix("/"+from, path.Clean("/"+written))
	spelled, staysIn := strings.CutPrefix("/"+to, start+"/")
	isRelative := m.Form == refs.Link || m.Form == refs.Import || strings.HasPrefix(written, "../")
	startsHere := strings.HasPrefix(m.Path, "./") || start == "/"+m.doc.dir()
	switch {
	case path.IsAbs(written) && start == "":
		spelled = "/" + to
	case isRelative && path.Join(m.doc.dir(), written) == from:
		spelled = relative(m.doc.dir(), to)
	case !staysIn && startsHere:
		spelled = relative(start, to)
	case !staysIn:
		spelled = to
	}
	readings := refs.Readings(spelled, m.doc.dir())
	if nearest := slices.IndexFunc(readings, l.now.Has); nearest >= 0 && readings[nearest] != to && !path.IsAbs(spelled) {
		spelled = relative(m.doc.dir(), to) // it would name another file
	}
	if strings.HasPrefix(m.Path, "./") && !strings.HasPrefix(spelled, "../") {
		spelled = "./" + spelled
	}
	if strings.HasSuffix(m.Path, "/") {
		spelled += "/"
	}
	return spelled
}

func relative(dir, to string) string {
	name, _ := filepath.Rel(path.Join("/", dir), "/"+to) // both start at the root
	return filepath.ToSlash(name)
}

// pathEdits rewrites a path, and a link's label that repeats it. It rewrites none
// that would need escaping.
func pathEdits(m mention, spelled string) []replacement {
	at := strings.Index(m.Text, m.Path)
	addsMark := strings.ContainsFunc(spelled, func(c rune) bool { return strings.ContainsRune("()$*?{", c) && !strings.ContainsRune(m.Path, c) })
	if r, _ := refs.Parse(spelled); at < 0 || addsMark || r.Path != spelled && r.Symbol != spelled {
		return nil
	}
	edits := []replacement{{m.Offset + at, m.Path, spelled}}
	if m.Form != refs.Link {
		return edits
	}
	for i, span := range m.block.Spans[1:] {
		if label := m.block.Spans[i]; span.Offset == m.Offset && label.Label && label.Text == m.Path {
			edits = append(edits, replacement{label.Offset, m.Path, spelled})
		}
	}
	return edits
}

// dropUntracked drops the findings on paths that git is not meant to have.
func (l *linter) dropUntracked() {
	var names, texts []string
	for _, f := range l.Findings {
		for _, name := range f.unlessIgnored {
			names = append(names, name, name+"/file") // a rule for folders matches only what is in them
		}
		for dir := path.Dir(f.File); dir != "." && len(f.unlessIgnored) > 0; dir = path.Dir(dir) {
			names = append(names, dir+"/file")
		}
		texts = append(texts, f.unlessInCode...)
	}
	if len(names) == 0 {
		return
	}
	ignored, err := l.now.repo.Ignored(l.now.ctx, names...)
	l.now.fail(err)
	inCode := map[string]bool{}
	texts = slices.Compact(slices.Sorted(slices.Values(texts)))
	if len(texts) > 0 {
		l.now.eachCode(func(_, code string) {
			for _, text := range texts {
				inCode[text] = inCode[text] || hasInCode(code, text)
			}
		})
	}
	isUntracked := func(f Finding, name string) bool {
		// Any path at all is ignored if it is read from a folder such as an ignored .claude/.
		for dir := path.Dir(f.File); dir != "."; dir = path.Dir(dir) {
			if rest, isIn := strings.CutPrefix(name, dir+"/"); isIn && ignored[dir+"/file"] && slices.Contains(f.unlessIgnored, rest) {
				return onDisk(l.now.repo.Root, name)
			}
		}
		isUnlisted := !l.now.Has(name) && !l.past.Has(name) && onDisk(l.now.repo.Root, name) // an empty folder, or another clone
		return ignored[name] || ignored[name+"/file"] || isUnlisted
	}
	l.Findings = slices.DeleteFunc(l.Findings, func(f Finding) bool {
		return slices.ContainsFunc(f.unlessIgnored, func(name string) bool { return isUntracked(f, name) }) ||
			slices.ContainsFunc(f.unlessInCode, func(text string) bool { return inCode[text] })
	})
}
