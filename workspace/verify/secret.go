package verify

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// Guesses could be tried against a hash of code that holds a secret. A footprint has
// one of these marks in its place, and readers work the hash out from their own git.
const (
	sealed      = "*" // as in the pin's commit
	sealedAhead = "?" // as in the next commit to its file, since it was uncommitted
)

func isSealed(hash string) bool { return hash == sealed || hash == sealedAhead }

func hasSeal(fp workspace.Footprint) bool {
	return isSealed(fp.Lines) || strings.Contains(fp.Uses, " "+sealed) || strings.Contains(fp.Uses, " "+sealedAhead)
}

func hasSecret(code []byte) bool { return redact.Text(string(code)) != string(code) }

// secretTest returns a test of whether a use's code, in the checkout, holds a secret.
func (c *Checker) secretTest(tree Tree) func(use) bool {
	files := map[string][][]byte{}
	return func(u use) bool {
		file, key := u.ref.Path, declaration{u.ref, u.symbol.Line}
		if _, ok := c.secrets[key]; !ok && file != "" {
			if files[file] == nil {
				files[file] = linesOf(tree, file)
			}
			value, isJSON := jsonValue(tree, u.ref)
			c.secrets[key] = isJSON && value.HasSecret() || hasSecret(textOf(files[file], spansOf(files[file], file, u.symbol)...))
		}
		return c.secrets[key]
	}
}

// seal takes out of a region's new footprint each hash that covers a secret.
func (c *Checker) seal(r *region, pin *workspace.Pin) {
	fp, isSecret, committed := &pin.Footprint, c.secretTest(r.tree), c.checkout.At(pin.Commit)
	mark := func(isCommitted bool) string {
		if isCommitted {
			return sealed
		}
		return sealedAhead
	}
	if fp.Lines != "" && hasSecret(r.code) {
		fp.Lines = mark(!pin.Dirty || joinHashes(locate(committed, r.Evidence).lineHashes()) == fp.Lines)
	}
	if slices.ContainsFunc(r.uses, func(u use) bool { return u.ref.Path != r.Ref.Path && isSecret(u) }) {
		fp.FilesHash = "" // such a file may hold little else
	}
	uses := parseUses(fp.Uses, r.Ref.Path)
	fp.Uses = ""
	for i, u := range uses {
		switch live := r.uses[i]; {
		case u.role == overflow && slices.ContainsFunc(r.uses[i:], isSecret), u.role != overflow && isSecret(live):
			then, _ := u.rehashed(committed, r.Evidence, i)
			u.exact, u.loose = mark(then.exact == u.exact), ""
		case u.role != overflow && (u.role != bound || isMethodName(live.written)) && u.loose != "" && slices.ContainsFunc(usesOf(r.tree, live.ref, live.symbol), isSecret):
			u.loose = sealed
		}
		fp.Uses += u.spell(r.Ref.Path)
	}
}

// rehashed gives the evidence's use number i the hashes that it has in a tree.
func (u use) rehashed(tree Tree, e workspace.Evidence, i int) (_ use, found bool) {
	if u.role == overflow {
		if uses := locate(tree, e).link().uses; i < len(uses) {
			return overflowOf(uses[i:]), true
		}
		return use{}, false
	}
	if u.symbol, found = declared(tree, u.ref); !found {
		return use{}, false
	}
	if u.exact, u.loose = exactHash(u.symbol), looseHash(tree, u, u.role); u.role == around || u.role == maker {
		u.exact = writtenHash(u.symbol)
	}
	return u, true
}

// unsealed puts back the hashes that this clone can work out.
func (c *Checker) unsealed(cl claim) workspace.Footprint {
	fp, home := cl.pin.Footprint, cl.Ref.Path
	key := cacheKey("unsealed", cl.String(), cl.pin)
	if json.Unmarshal(c.checkout.Kept(key), &fp) == nil {
		return fp
	}
	isFinal := true
	// open leaves a mark, and gives no tree, for what is still to be committed.
	open := func(mark *string, file string) (Tree, bool) {
		commit := c.commitOf(cl)
		if commit != cl.pin.Commit {
			isFinal = false // another branch may have another
		} else if *mark == sealedAhead {
			isFinal = false
			later := c.checkout.Revisions(commit, maxRevisions, file)
			if commit != "" && c.checkout.Ancestry(commit) != Ancestor {
				*mark = sealed
				return nil, false
			} else if len(later) == 0 {
				return nil, false
			}
			commit = later[len(later)-1]
		}
		return c.checkout.At(commit), true
	}
	if isSealed(fp.Lines) {
		if tree, ok := open(&fp.Lines, home); ok {
			if hashes := locate(tree, cl.Evidence).lineHashes(); len(hashes) > 0 {
				fp.Lines = joinHashes(hashes)
			}
		}
	}
	uses := parseUses(fp.Uses, home)
	fp.Uses = ""
	for i, u := range uses {
		file := home
		if u.role != overflow {
			file = u.ref.Path
		}
		if isSealed(u.exact) || isSealed(u.loose) {
			if tree, ok := open(&u.exact, file); ok {
				if then, found := u.rehashed(tree, cl.Evidence, i); found && (isSealed(u.exact) || then.exact == u.exact) {
					u = then
				}
			}
		}
		fp.Uses += u.spell(home)
	}
	if isFinal && !hasSeal(fp) && c.gitFailure() == "" {
		data, _ := json.Marshal(fp)
		c.checkout.Keep(key, data)
	}
	return fp
}

// reportSeals says what could not be compared, unless the note is stale anyway.
func (m *comparison) reportSeals(pinned []use) {
	if len(m.Gone) > 0 || slices.ContainsFunc(m.Differences, difference.isStale) {
		return
	}
	why := fmt.Sprintf("seems to hold a secret, so it can only be compared with %s, which this clone lacks", textfmt.Commit(m.cl.pin.Commit))
	if m.cl.pin.Footprint.Lines == sealed {
		file := codegraph.Ref{Path: m.Ref.Path}
		m.add(use{ref: file}, use{ref: file}, difference{What: fmt.Sprintf("the line of %s %s", m.cl, why), Caveat: true})
	}
	for _, u := range pinned {
		switch {
		case u.exact != sealed || u.role == bound:
		case u.role == overflow:
			m.Unreadable = fmt.Sprintf("one of the many things that %s uses %s", m.cl, why)
		case u.role.isCaveat():
			m.add(u, u, difference{What: fmt.Sprintf("%s %s", u.ref, why), Caveat: true})
		default:
			m.Unreadable = fmt.Sprintf("%s, which %s uses, %s", u.ref, m.cl, why)
		}
	}
}
