package verify

import "github.com/memo/memo/workspace"

// BeforeRepin returns a proof as it was before [Checker.Renew] made it, if it was.
func BeforeRepin(p workspace.Proof) (workspace.Proof, bool) {
	if len(p.Earlier) == 0 {
		return p, false
	}
	p = rewind(p, 0)
	p.Earlier = p.Earlier[1:]
	return p, true
}
