package lint

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/gitrepo"
)

// sureSimilarity is the percentage of a file that must survive a change of name for
// the new name to be certain. Below it, the file may have been split.
const sureSimilarity = 70

// move is what became of a file, folder, symbol or script.
type move struct {
	step  int    // that took it away
	to    string // where it is now, or ""
	sure  bool
	again bool // later steps moved it on
}

// under returns the paths that are name or are in that folder.
func under(sorted []string, name string) []string {
	if i, isFile := slices.BinarySearch(sorted, name); isFile {
		return sorted[i : i+1]
	}
	first, _ := slices.BinarySearch(sorted, name+"/")
	end, _ := slices.BinarySearch(sorted, name+"0") // the byte after the slash
	return sorted[first:end]
}

// lastTouched returns the step that took away the last of some files, all gone now.
func (h *history) lastTouched(files []string) (step int) {
	for _, file := range files {
		step = max(step, h.edits[file][len(h.edits[file])-1].step)
	}
	return step
}

func (h *history) removal(name string) int { return h.lastTouched(under(h.paths, name)) }

// follow says what became of a path that is gone. A folder is where most of its last
// files went.
func (h *history) follow(name string) move { return h.moves.Get(name, h.findMove) }

func (h *history) findMove(name string) move {
	result := move{step: h.removal(name)}
	votes, doubted, left := map[string]int{}, map[string]bool{}, 0
	for _, file := range under(h.paths, name) {
		if h.lastTouched([]string{file}) != result.step {
			continue
		}
		left++
		m := h.followFile(file, result.step)
		if file == name {
			return m
		}
		if folder, kept := strings.CutSuffix(m.to, strings.TrimPrefix(file, name)); kept {
			votes[folder]++
			doubted[folder] = doubted[folder] || !m.sure
			result.again = result.again || m.again
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(votes)) {
		if votes[folder] > votes[result.to] && 2*votes[folder] >= left {
			result.to, result.sure = folder, len(votes) == 1 && !doubted[folder]
		}
	}
	return result
}

// followFile follows a file through every rename from a step on.
func (h *history) followFile(name string, step int) move {
	result := move{step: step, sure: true}
	for !h.now.Has(name) {
		edits := h.editsFrom(name, step)
		deleted := slices.IndexFunc(edits, func(e edit) bool { return e.New == "" })
		if deleted < 0 {
			return move{step: result.step}
		}
		to, sure := h.renamed(edits[deleted])
		if to == "" {
			return move{step: result.step}
		}
		result.sure, result.again = result.sure && sure, edits[deleted].step > result.step
		name, step = to, edits[deleted].step+1
	}
	result.to = name
	return result
}

// renamed finds the file that took a deleted one's place in the same step.
func (h *history) renamed(gone edit) (to string, sure bool) {
	var copies, namesakes []string
	for _, change := range h.steps[gone.step].Changes {
		if change.Old != "" || change.New == "" {
			continue
		}
		if change.New == gone.Old || change.New == uncommitted && h.isCopy(change.Path, gone) {
			copies = append(copies, change.Path)
		}
		if path.Base(change.Path) == path.Base(gone.Path) {
			namesakes = append(namesakes, change.Path)
		}
	}
	switch {
	case h.isHollow(gone):
		to = h.carried(gone, namesakes)
		return to, to != ""
	case len(copies) == 1:
		return copies[0], true
	case len(copies) > 0 && len(namesakes) > 0: // git pairs equal files at random
		return slices.MaxFunc(namesakes, func(a, b string) int { return cmp.Compare(sharedEnd(a, gone.Path), sharedEnd(b, gone.Path)) }), len(namesakes) == 1
	case len(copies) > 0:
		return "", false
	}
	if rename, found := h.renamesIn(gone.step)[gone.Path]; found {
		return rename.To, rename.Similarity >= sureSimilarity || slices.Contains(namesakes, rename.To)
	}
	if len(namesakes) == 1 {
		return namesakes[0], false
	}
	return "", false
}

// isHollow is true of a file with nothing of its own, such as an empty __init__.py or
// `export {}`. That another has the same content shows nothing.
func (h *history) isHollow(gone edit) bool {
	if gone.Old == h.now.repo.HashBlob(nil) {
		return true
	}
	if !isSource(gone.Path) && !hasExtension(gone.Path, ".json") {
		return false
	}
	text := h.text(gone.before())
	for at, word := range wordsOf(text) {
		isFiller := slices.Contains([]string{"export", "default", "module", "exports", "use", "strict", "pass", "__all__"}, word)
		if !isFiller && !useAt(text, at, word).isComment() {
			return false
		}
	}
	return text != "" // or else it could not be read
}

// carried finds a hollow file where the rest of its folder went, or in a new folder of that name.
func (h *history) carried(gone edit, namesakes []string) string {
	dir, base := path.Dir(gone.Path), path.Base(gone.Path)
	for _, change := range h.steps[gone.step].Changes {
		rest, isBeside := strings.CutPrefix(change.Path, dir+"/")
		if other := (edit{change, gone.step}); isBeside && change.New == "" && len(namesakes) > 0 && !h.isHollow(other) {
			to, _ := h.renamed(other)
			if folder, kept := strings.CutSuffix(to, "/"+rest); kept && slices.Contains(namesakes, folder+"/"+base) {
				return folder + "/" + base
			}
		}
	}
	alike := slices.DeleteFunc(namesakes, func(name string) bool { return path.Base(path.Dir(name)) != path.Base(dir) })
	if len(alike) != 1 {
		return ""
	}
	return alike[0]
}

// isCopy finds a file that was moved without telling git.
func (h *history) isCopy(name string, gone edit) bool {
	text := h.text(gone.before())
	return text != "" && path.Ext(name) == path.Ext(gone.Path) && text == h.text(h.now.current(name))
}

func sharedEnd(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

func (h *history) renamesIn(step int) map[string]gitrepo.Rename {
	renames, known := h.renames[step]
	if !known {
		renames, _ = h.now.repo.Renames(h.now.ctx, h.steps[step].Commit) // a partial clone lacks the blobs to compare
		h.renames[step] = renames
	}
	return renames
}

// pathFinding says what became of a path.
func (h *history) pathFinding(name string, m move) Finding {
	wasDeleted := slices.ContainsFunc(h.steps[m.step].Changes, func(c gitrepo.Change) bool {
		return c.New == "" && (c.Path == name || strings.HasPrefix(c.Path, name+"/"))
	})
	switch {
	case !wasDeleted: // but by a merge
		return Finding{Kind: Path, Reason: "no longer exists"}
	case m.to == "":
		return h.happened(Path, m.step, "deleted")
	}
	return h.arrived(Path, m, "moved to "+m.to)
}

// arrived starts a finding on something that is now elsewhere.
func (h *history) arrived(kind Kind, m move, what string) Finding {
	f := h.happened(kind, m.step, "%s", what)
	if !m.sure {
		f.Reason = "probably " + f.Reason
	}
	if m.again {
		f.Reason += " and later"
	}
	return f
}
