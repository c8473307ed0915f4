package main

import (
	"testing"

	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

func cartRepo(t *testing.T) person {
	repo := gittest.New(t)
	repo.Write("cart.ts", "export class Cart {\n  static MAX = 3;\n  total() { return 1; }\n  size() { return 7; }\n}\n")
	repo.Write("package.json", `{"version": "1.0.0", "scripts": {"test": "vitest run"}}`)
	repo.Commit("Start")
	ann := newPerson(t, repo.Dir)
	ann.run("init")
	return ann
}

func TestACapturedFixRestsOnWhatWasEdited(t *testing.T) {
	t.Parallel()
	s := cartRepo(t).session("first")
	s.start("startup")
	s.bash("pnpm test", "Error: wrong total", 1)
	s.edit("cart.ts", "return 1", "return 2")
	s.bash("pnpm test", "ok", 0)
	s.bash("pnpm lint", "Error: too few", 1)
	s.edit("cart.ts", "MAX = 3", "MAX = 4")
	s.bash("pnpm lint", "ok", 0)
	s.end()
	s.has(s.texts(workspace.Fix), "[cart.ts#Cart.total]", "[cart.ts#Cart]")
}

func TestEveryReplyOffersNarrowerEvidence(t *testing.T) {
	t.Parallel()
	s := cartRepo(t).session("first")
	s.has(s.run("note", "Cart.total is fixed", "--evidence", "cart.ts#Cart", "--json"), "suggested_evidence", `"cart.ts#Cart.total"`)
	s.agent().expect(true, `memo_update with evidence ["package.json#scripts.test"]`, "memo_note", `{"text": "Tests use vitest run", "evidence": ["package.json"]}`)
}
