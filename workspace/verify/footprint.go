package verify

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
)

// footprintVersion changes with anything that would give the same code another
// footprint. One of another version is worked out again from the pinned commit.
const footprintVersion = 2

const maxTerms = 200

// footprintOf records what a linked region rests on.
func (c *Checker) footprintOf(r *region, text string) workspace.Footprint {
	tree, e := r.tree, r.Evidence
	fp := workspace.Footprint{Version: footprintVersion, Lines: joinHashes(r.lineHashes()), Places: r.places()}
	if r.symbol.Shape != "" {
		fp.Shape = short(r.symbol.Shape)
	}
	terms := Terms(text)
	if len(terms) > 0 {
		code := slices.Concat(r.code, codeOf(tree, r.uses, callee))
		own := strings.Split(e.Ref.Name, ".") // a renamed symbol is followed
		var hashes []string
		for _, term := range terms {
			if !slices.Contains(own, term) && hasTerm(code, term) {
				hashes = append(hashes, short(term))
			}
		}
		fp.Terms = joinHashes(hashes[:min(len(hashes), maxTerms)])
	}
	for i, u := range r.uses {
		if u.from == 0 && (u.role == callee || u.role == bound) && !encloses(u.ref, e.Ref) && namesUse(text, terms, u) {
			r.uses[i].role = named
		}
	}
	fp.Uses = spellUses(tree, r.uses, e.Ref.Path)
	files := r.files()
	if fp.Files = workspace.ListFiles(files); len(fp.Files) <= workspace.MaxFootprintList {
		fp.FilesHash = c.hashFiles(tree, fp.Files)
	}
	for len(fp.Files) > workspace.MaxFootprintList {
		files = files[:len(files)*3/4]
		fp.Files = workspace.ListFiles(files)
	}
	return fp
}

func encloses(outer, inner codegraph.Ref) bool {
	return outer.Path == inner.Path && strings.HasPrefix(inner.Name, outer.Name+".")
}

// namesUse reports whether the text names a symbol. "Cart.total" does not name Cart,
// and a capital inside a sentence is enough to mark a function's name.
func namesUse(text string, terms []string, u use) bool {
	text = " " + text + " "
	names := []string{memberName(u.ref.Name)}
	if !strings.Contains(u.written, ".") { // else its end may be a member of the symbol
		names = append(names, u.written)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		for s := range occurrences([]byte(text), name) {
			isOwner := text[s.end:] != "" && text[s.end] == '.' && unicode.IsLetter(rune(text[s.end+1]))
			if name == "" || isOwner || !s.isWhole([]byte(text)) {
				continue
			}
			before := strings.TrimSpace(text[:s.start])
			inSentence := before != "" && !strings.ContainsAny(before[len(before)-1:], ".:!?")
			isFunction := u.symbol.Kind == "function" || u.symbol.Kind == "method"
			if slices.Contains(terms, name) || isFunction && inSentence && unicode.IsUpper(rune(name[0])) {
				return true
			}
		}
		return false
	})
}

// pinFootprint adds the footprint to a new pin.
func (c *Checker) pinFootprint(e workspace.Evidence, text string, pin *workspace.Pin) {
	r := locate(filledIn{c.checkout}, e).link()
	pin.Footprint = c.footprintOf(r, workspace.CleanText(text))
	c.seal(r, pin)
	pin.Footprint.Dirty = slices.ContainsFunc(slices.Collect(pin.Footprint.Files.Paths()), c.checkout.Modified)
}

// filledIn has HEAD's copy of each file that a sparse checkout leaves out, since
// cited code may well use one.
type filledIn struct{ Checkout }

func (t filledIn) Read(path string) ([]byte, error) {
	content, err := t.Checkout.Read(path)
	if t.isLeftOut(path, err) {
		return t.At(t.Head()).Read(path)
	}
	return content, err
}

func (t filledIn) Outline(path string) (Outline, error) {
	outline, err := t.Checkout.Outline(path)
	if t.isLeftOut(path, err) {
		return t.At(t.Head()).Outline(path)
	}
	return outline, err
}

func (t filledIn) Identity(path string) (string, error) {
	id, err := t.Checkout.Identity(path)
	if t.isLeftOut(path, err) {
		return t.At(t.Head()).Identity(path)
	}
	return id, err
}

func (t filledIn) isLeftOut(path string, err error) bool {
	return err != nil && !errors.Is(err, ErrMissing) && !errors.Is(err, ErrNoParser) && t.Lacks(path) && !t.Modified(path)
}

type fileHash struct {
	hash string
	err  error
}

// hashIn reads a file of the checkout once, however many claims rest on it.
func (c *Checker) hashIn(tree Tree, path string) (string, error) {
	if tree != Tree(c.checkout) {
		content, err := tree.Read(path)
		return hashFile(content), err
	}
	known, ok := c.hashes[path]
	if !ok {
		content, err := c.checkout.Peek(path)
		if known.err = err; err == nil {
			known.hash = hashFile(content)
		}
		c.hashes[path] = known
	}
	return known.hash, known.err
}

func (c *Checker) hashFiles(tree Tree, files workspace.FileList) string {
	all := make([]byte, 0, 1024)
	for folder := range strings.SplitSeq(string(files), "\n") {
		all = append(all, c.identities(tree, workspace.FileList(folder))...)
	}
	return hash(all)[:16]
}

// identities remembers the checkout's, since most footprints list the same manifests.
func (c *Checker) identities(tree Tree, files workspace.FileList) string {
	here := tree == Tree(c.checkout)
	if known, ok := c.listed[files]; ok && here {
		return known
	}
	var all strings.Builder
	for path := range files.Paths() {
		id, known := c.identified[path]
		if !known || !here {
			id = c.identity(tree, path)
		}
		if all.WriteString(id); here && !known {
			c.identified[path] = id
		}
	}
	if here {
		c.listed[files] = all.String()
	}
	return all.String()
}

// identity is "-" for a file that is not there, and empty for one that cannot be read.
func (c *Checker) identity(tree Tree, path string) string {
	if tree == Tree(c.checkout) && c.checkout.Lacks(path) {
		return "-"
	}
	id, err := tree.Identity(path)
	if errors.Is(err, ErrMissing) {
		return "-"
	}
	return id
}

// withFootprint gives an older pin the footprint that it had in its commit, and a
// newer one its sealed hashes, if this clone can tell.
func (c *Checker) withFootprint(cl claim) claim {
	if cl.pin.Footprint.Version == footprintVersion {
		if hasSeal(cl.pin.Footprint) {
			cl.pin.Footprint = c.unsealed(cl)
		}
		return cl
	}
	cl.pin.Footprint = workspace.Footprint{}
	if cl.pin.FileHash == "" || cl.pin.Commit == "" || cl.pin.Version > workspace.PinVersion {
		return cl
	}
	key := cacheKey("footprint", cl.String(), cl.pin.Commit, cl.pin.FileHash, cl.text)
	if json.Unmarshal(c.checkout.Kept(key), &cl.pin.Footprint) == nil {
		return cl
	}
	tree := c.checkout.At(c.pinnedCommit(cl, key))
	if sum, err := c.hashIn(tree, cl.Ref.Path); err == nil && sum == cl.pin.FileHash {
		if fp := c.footprintOf(locate(tree, cl.Evidence).link(), cl.text); c.gitFailure() == "" {
			cl.pin.Footprint = fp
			data, _ := json.Marshal(fp)
			c.checkout.Keep(key, data)
		}
	}
	return cl
}

// pinnedCommit is the pin's commit or, for an uncommitted edit, the first that has it.
func (c *Checker) pinnedCommit(cl claim, key string) string {
	if !cl.pin.Dirty {
		return cl.pin.Commit
	}
	if len(c.checkout.Recall(key, cl.Ref.Path)) > 0 || c.checkout.Ancestry(cl.pin.Commit) != Ancestor {
		return ""
	}
	revisions := c.checkout.Revisions(cl.Ref.Path, cl.pin.Commit, maxRevisions)
	for _, commit := range slices.Backward(revisions[max(len(revisions)-oldestTried, 0):]) {
		if sum, _ := c.hashIn(c.checkout.At(commit), cl.Ref.Path); sum == cl.pin.FileHash {
			return commit
		}
	}
	c.checkout.Remember(key, []byte("none"))
	return ""
}

func cacheKey(parts ...any) string {
	data, _ := json.Marshal(append(parts, footprintVersion))
	return hash(data)
}
