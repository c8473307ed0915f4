package adopt

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/workspace"
)

// Notes is what the workspace has.
type Notes struct {
	Repo       string
	Each       func(visit func(*workspace.Item) bool) error
	WasDeleted func(id string) bool
}

// Change is a point that no note has.
type Change struct {
	Point
	File *File
	ID   string          // of the point
	Old  *workspace.Item // the note that it takes the place of, or nil
}

// Match returns the points that are new, edited, or committed since they were adopted, file
// by file. Any other that was adopted once is left alone, whatever has become of its note.
func Match(files []*File, notes Notes) (changes []*Change, err error) {
	taken := map[string]bool{} // by the id of a point, or the key of a text
	byID, byFile := map[string]*workspace.Item{}, map[string][]*workspace.Item{}
	private, isPublic := map[string]*workspace.Item{}, map[string]bool{}
	err = notes.Each(func(it *workspace.Item) bool {
		if it.IsCapture() && it.Source != nil && it.Repo == notes.Repo {
			private[it.Source.Point] = it
		} else if !it.IsCapture() {
			isPublic[it.TextKey()] = true
		}
		taken[it.TextKey()] = it.Gate != workspace.GateRejected
		if byID[it.ID] = it; it.Source != nil && it.Repo == notes.Repo {
			taken[it.Source.Point] = true
			byFile[it.Source.File] = append(byFile[it.Source.File], it)
		}
		return true
	})
	present := map[string]bool{}
	for _, file := range files {
		for _, p := range file.Points {
			present[p.id(notes.Repo)], present[workspace.TextKey(p.Text())] = true, true
		}
	}
	for _, file := range files {
		var fresh []*Change
		for _, p := range file.Points {
			id, text := p.id(notes.Repo), workspace.TextKey(p.Text())
			if !taken[id] && !taken[text] && !notes.WasDeleted(id) {
				fresh = append(fresh, &Change{Point: p, File: file, ID: id})
			} else if old := private[id]; old != nil && file.isShared(p) && !isPublic[text] && isAsAdopted(old, p) {
				changes = append(changes, &Change{Point: p, File: file, ID: id, Old: old})
				delete(private, id)
			}
			taken[id], taken[text] = true, true
		}
		// A private file's edit must not reach a note that has been shared since.
		pair(fresh, slices.DeleteFunc(byFile[file.Name], func(it *workspace.Item) bool {
			return present[it.Source.Point] || present[it.TextKey()] || !file.Tracked && !it.IsCapture()
		}))
		delete(byFile, file.Name)
		changes = append(changes, slices.DeleteFunc(fresh, func(c *Change) bool { return c.Old == nil && byID[c.ID] != nil })...)
	}
	return changes, err
}

// isAsAdopted is false of a note that its owner has corrected, disputed or put away.
func isAsAdopted(it *workspace.Item, p Point) bool {
	return strings.HasSuffix(it.Text, p.Body) && it.Dispute == nil && !it.Done
}

// Withdrawn returns the notes of the decision records that no longer stand. Only a commit
// withdraws a shared note.
func Withdrawn(files []*File, notes Notes) (found []*workspace.Item, err error) {
	// Both sets have the names of files and the ids of points.
	onDisk, atHead, standing := map[string]bool{}, map[string]bool{}, map[string]bool{}
	mark := func(set map[string]bool, file *File, text string) {
		for _, p := range withdrawn(text) {
			set[file.Name], set[p.id(notes.Repo)] = true, true
		}
	}
	for _, file := range files {
		if mark(onDisk, file, file.text); onDisk[file.Name] {
			mark(atHead, file, file.committed)
			continue
		}
		for _, p := range file.Points { // a later record may repeat the words
			standing[p.id(notes.Repo)] = true
		}
	}
	if len(onDisk) == 0 {
		return nil, nil
	}
	err = notes.Each(func(it *workspace.Item) bool {
		if it.Source == nil || it.Repo != notes.Repo || it.Done || it.Type == workspace.DeadEnd || standing[it.Source.Point] {
			return true
		}
		set := atHead
		if it.IsCapture() {
			set = onDisk
		}
		if set[it.Source.File] || set[it.Source.Point] {
			found = append(found, it)
		}
		return true
	})
	return found, err
}

// pair gives each change the note whose words it most likely replaced, best pairs first.
func pair(changes []*Change, orphans []*workspace.Item) {
	const alike, samePlace = 0.5, 0.25
	type candidate struct {
		change *Change
		old    *workspace.Item
		score  float64
	}
	var candidates []candidate
	had := make([][]string, len(orphans))
	for i, old := range orphans {
		had[i] = words(old.Text)
	}
	for _, c := range changes {
		has, context := words(c.Text()), words(c.Context)
		for i, old := range orphans {
			// The headings are the same for a whole section, so they prove nothing.
			common := shared(had[i], context)
			score := 2 * float64(shared(had[i], has)-common) / float64(max(len(had[i])+len(has)-2*common, 1))
			if old.Source.Line == c.Line {
				score += samePlace
			}
			if old.ID == c.ID { // the edit was taken back
				score = 2
			}
			if score >= alike {
				candidates = append(candidates, candidate{c, old, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	paired := map[*workspace.Item]bool{}
	for _, c := range candidates {
		if c.change.Old == nil && !paired[c.old] {
			c.change.Old, paired[c.old] = c.old, true
		}
	}
}

// words returns a sorted set.
func words(text string) []string {
	all := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(all)
	return slices.Compact(all)
}

func shared(a, b []string) (n int) {
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			n++
		}
	}
	return n
}
