package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/memo/memo/workspace"
)

// claim is a sentence of a point. Each is dated by itself, so that editing one does not
// vouch for the others.
type claim struct {
	text, key string
	prose     string   // without its code
	words     []string // of the prose
}

func claimsOf(body string) (claims []claim) {
	for _, sentence := range sentences(body) {
		for text := range strings.SplitSeq(sentence, "; ") {
			if last := len(claims) - 1; last >= 0 && strings.Count(claims[last].text, "`")%2 == 1 {
				text, claims = claims[last].text+"; "+text, claims[:last]
			}
			prose := strings.ToLower(markup.Get().code.ReplaceAllString(text, ""))
			claims = append(claims, claim{text, workspace.TextKey(text), prose, words(prose)})
		}
	}
	return claims
}

// likeness is zero unless a claim is an older one with a slight edit: it keeps most of
// that one's words, adds hardly any, or mends a spelling.
func (c claim) likeness(old claim) float64 {
	const typo = 2
	kept := shared(old.words, c.words)
	isRespelled := max(len(c.prose)-len(old.prose), len(old.prose)-len(c.prose)) <= typo && len(c.words)-kept <= 1 &&
		levenshtein.ComputeDistance(c.prose, old.prose) <= min(typo, len(c.prose)/5)
	if 2*kept <= len(old.words) && 4*kept <= 3*len(c.words) && !isRespelled {
		return 0
	}
	had, has := words(old.text), words(c.text)
	return float64(1+shared(had, has)) / float64(1+len(had)+len(has))
}

// formerly returns the claim of an older version that this one was edited from. One
// that is still there in its own right is only a neighbour.
func (c claim) formerly(before, after *version) (found claim, ok bool) {
	best := 0.0
	for _, old := range before.claims {
		if after.has[old.key] {
			continue
		}
		if likeness := c.likeness(old); likeness > best {
			found, best = old, likeness
		}
	}
	return found, best > 0
}

// names reports whether a text has the last word of a piece of evidence.
func names(text, spelling string) bool {
	name := path.Base(spelling)
	if _, symbol, ok := strings.Cut(spelling, "#"); ok {
		name = symbol[strings.LastIndex(symbol, ".")+1:]
	}
	return strings.Contains(text, name)
}

// keepPins gives an edited point its note's pins for what it still says in much the same
// words. They hold what git cannot tell: a repin, and the past of a file that is not committed.
func keepPins(proof *workspace.Proof, c *Change) {
	if c.Old == nil || len(c.Old.Pins) == 0 || len(proof.Pins) == 0 {
		return
	}
	had, has := claimsOf(strings.TrimPrefix(c.Old.Text, c.Context)), claimsOf(c.Body)
	for i, spelling := range proof.Evidence {
		isKept := slices.ContainsFunc(has, func(now claim) bool {
			isAbout := names(now.text, spelling) || !names(c.Body, spelling)
			return isAbout && slices.ContainsFunc(had, func(old claim) bool { return now.likeness(old) > 0 })
		})
		if at := slices.Index(c.Old.Evidence, spelling); at >= 0 && isKept {
			proof.Pins[i] = c.Old.Pins[at]
		}
	}
}
