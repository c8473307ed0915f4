package lint

import (
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/refs"
)

// placement is one reading of a drawing of folders: where it starts, and whether
// its top is only a label, such as the repo's name.
type placement struct {
	folder   string
	labelled bool
}

func (p placement) of(m mention) string {
	name := m.Path
	if p.labelled {
		_, name, _ = strings.Cut(strings.TrimPrefix(name, "/"), "/")
	}
	return path.Join(p.folder, name)
}

func (l *linter) checkDrawing(entries []mention) {
	p, known := l.place(entries)
	if 2*known < len(entries) || known < 2 {
		return // it draws something else
	}
	for _, m := range entries {
		name := p.of(m)
		if l.exists(name) || strings.HasPrefix(name, "..") {
			continue
		}
		f, dead := l.judgeEntry(m, name, 4*known >= 3*len(entries))
		if dead {
			f.Reference = name + strings.TrimPrefix(m.Text, strings.TrimSuffix(m.Text, "/"))
			f.unlessIgnored = []string{name}
			l.report(m, f)
		}
	}
}

// judgeEntry reports a path that history has never seen only in a faithful drawing.
func (l *linter) judgeEntry(m mention, name string, isFaithful bool) (Finding, bool) {
	if refs.IsGlob(name) {
		if len(matching(l.now.paths, name)) > 0 {
			return Finding{}, false
		}
		return l.emptied(m, matching(l.past.paths, name))
	}
	if !l.past.Has(name) {
		base := path.Base(name)
		f := Finding{Kind: Path, Reason: "does not exist", unlessInCode: []string{name, `"` + base + `"`, `'` + base + `'`}}
		return f, isFaithful && l.now.IsFolder(path.Dir(name)) && l.hasKnownExtension(name) && len(l.namesakes(m.Text)) == 0 && m.isPlainClaim()
	}
	moved := l.past.follow(name)
	f := l.past.pathFinding(name, moved)
	f.Suggestion = moved.to
	if moved.sure && path.Dir(moved.to) == path.Dir(name) {
		m.Path = path.Base(name)
		if strings.Count(m.Text, m.Path) == 1 {
			f.edits = pathEdits(m, path.Base(moved.to))
		}
	}
	return f, l.claims(m, moved.step)
}

// place picks the reading under which the most entries have existed. Of two that
// are as good, it takes the one that holds today, unless the text dates from the other.
func (l *linter) place(entries []mention) (best placement, known int) {
	first := entries[0]
	stated := slices.Concat(l.impliedFolders(first), refs.Readings(".", first.doc.dir()))
	folders := slices.Clone(stated)
	for _, m := range entries[:min(len(entries), 3)] {
		found := l.now.Ending(m.Path)
		for _, name := range found[:min(len(found), 20)] {
			folders = append(folders, path.Clean("."+strings.TrimSuffix("/"+name, path.Clean("/"+m.Path))))
		}
	}
	bestScore := -1
	for _, folder := range folders {
		for _, p := range []placement{{folder, false}, {folder, true}} {
			count, score := 0, 0
			for _, m := range entries {
				switch name := p.of(m); {
				case name == folder:
					count++
				case l.exists(name):
					count, score = count+1, score+2
				case !l.past.Has(name):
				case slices.Contains(stated, folder) && l.past.firstNamed(m) < l.past.removal(name):
					count, score = count+1, score+2
				default:
					count, score = count+1, score+1
				}
			}
			if score > bestScore {
				best, known, bestScore = p, count, score
			}
		}
	}
	return best, known
}
