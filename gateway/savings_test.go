package gateway_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/tokens"
	"github.com/memo/memo/workspace"
)

func (u user) savings() api.UsageSummary {
	return call[api.UsageSummary](u, "GET /v1/usage/summary", nil)
}

func TestOnlyARealReuseEarnsCredit(t *testing.T) {
	ann, bob := team(t)
	note := ann.note("totals are cached", provenBy("a.ts#f", "a.ts#g", "b.ts"), func(it *workspace.Item) { it.Session = "own" })
	for _, serving := range []protocol.Serving{
		served("", note.ID),
		served("own", note.ID),
		{Session: "s1", Items: []protocol.ServedItem{{ID: note.ID, State: workspace.Verified}}},
		{Session: "s1", Items: []protocol.ServedItem{{ID: note.ID, State: workspace.Stale, OnTask: true}}},
	} {
		ann.do("POST W/servings", serving)
	}
	equal(t, "no credit", ann.savings(), api.UsageSummary{})

	for _, session := range []string{"s1", "s2", "s1"} {
		ann.do("POST W/servings", served(session, note.ID, note.ID))
	}
	ann.do("DELETE W/items/"+note.ID, nil)
	once, got := int64(tokens.Estimate(note.Text)+2*40), ann.savings()
	equal(t, "totals", []int64{got.SavedTokens, got.Reuses}, []int64{2 * once, 2})
	equal(t, "a teammate's", bob.savings(), api.UsageSummary{})

	first := call[api.UsageSummary](ann, "GET /v1/usage/summary?limit=1", nil)
	second := call[api.UsageSummary](ann, "GET /v1/usage/summary?limit=1&cursor="+first.Next, nil)
	equal(t, "pages", []any{first.Sessions[0].Session, second.Sessions[0].Session, second.Sessions[0].SavedTokens, second.Next}, []any{"s2", "s1", once, ""})
}

func TestCreditIsCapped(t *testing.T) {
	ann, _ := team(t)
	note := ann.note(strings.Repeat("word ", 500), provenBy("a", "b", "c", "d", "e", "f", "g"))
	ann.do("POST W/servings", served("s", note.ID))
	equal(t, "credit", ann.savings().SavedTokens, 200+5*40)
}
