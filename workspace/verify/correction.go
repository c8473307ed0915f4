package verify

import (
	"slices"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
)

// SiftTerms parts terms by whether the cited code has them here, counting the constants
// that it reads and the functions that it calls.
func (c *Checker) SiftTerms(terms, evidence []string) (present, lacking []string) {
	var code []byte
	for _, spelling := range evidence {
		if e, err := workspace.ParseEvidence(spelling); err == nil && namesCode(e) && c.checkout != nil && len(terms) > 0 {
			r := locate(c.checkout, e).link()
			code = slices.Concat(code, r.codeWith(callee, constant), []byte("\n"+spelling+"\n"))
		}
	}
	for _, term := range terms {
		if HasTerm(code, term) {
			present = append(present, term)
		} else {
			lacking = append(lacking, term)
		}
	}
	return present, lacking
}

// Constants lists those that an item's cited code read when it was pinned.
func Constants(it *workspace.Item) (refs []codegraph.Ref) {
	claims, _ := claimsOf(it)
	for _, cl := range claims {
		for _, u := range parseUses(cl.pin.Footprint.Uses, cl.Ref.Path) {
			if u.role == constant {
				refs = append(refs, u.ref)
			}
		}
	}
	return refs
}
