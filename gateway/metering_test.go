package gateway_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/workspace"
)

func TestAnOperationIsChargedOnceAndNeverWhenItFails(t *testing.T) {
	u, _ := newMarket(t, dbtest.New(t), nil).customer(dollar)
	twice := func(target string, body any) func() {
		return func() {
			u.do(target, body)
			u.do(target, body)
		}
	}
	first, wrong := item("retries are capped"), item("wrong", rejected)
	u.costs("two notes", 2*prices.Write, twice("POST W/items", batch(first, item("second"))))
	u.costs("a duplicate and a rejected note", 0, twice("POST W/items", batch(item("Second."), wrong)))
	u.costs("mending the rejected note", prices.Write, twice("PATCH W/items/"+wrong.ID, api.ItemPatch{Proof: proof("a.ts")}))
	u.costs("new text", prices.Write, twice("PATCH W/items/"+first.ID, api.ItemPatch{Text: new("retries stop at three")}))
	u.costs("a dispute", 0, twice("PATCH W/items/"+first.ID, api.ItemPatch{Dispute: new("no")}))
	u.costs("an import", prices.Write, twice("POST W/imports", protocol.Import{Items: []workspace.Item{item("imported"), item("second")}}))
	u.costs("a recovery", prices.Write, twice("POST W/recoveries", protocol.Recovery{Items: []workspace.Item{item("recovered")}}))
	u.costs("a lens", prices.Lens, twice("POST W/candidates", protocol.Gather{Task: "retries", Operation: "a"}))
	u.costs("a search", prices.Search, twice("POST W/search", protocol.Search{Query: "retries", Operation: "a"}))
	u.costs("its next page", 0, twice("POST W/search", protocol.Search{Query: "retries", Operation: "a", Offset: 100}))
	u.costs("another under its id", prices.Search, twice("POST W/search", protocol.Search{Query: "cart", Operation: "a"}))
	u.costs("two without ids", 2*prices.Search, twice("POST W/search", protocol.Search{Query: "cart"}))
	u.costs("advice on a note", 0, twice("POST W/search", protocol.Search{Query: "second"}))
	u.upload("ts/1/a")
	u.costs("a sync", prices.Sync, twice("POST W/snapshots", snapshot("c1", map[string]string{"a.ts": "ts/1/a"})))
	u.costs("failures", 0, func() {
		u.refused(api.Invalid, "POST W/search", protocol.Search{Query: "cart", Limit: -1})
		u.refused(api.Invalid, "POST W/candidates", protocol.Gather{Matches: -1})
		u.refused(api.Invalid, "POST W/snapshots", snapshot("c2", map[string]string{"b.ts": "ts/1/missing"}))
		u.refused(api.Invalid, "POST W/items", batch(item("good"), item("dangling", edge(workspace.DependsOn, workspace.NewID()))))
	})
}

func TestAtZeroOnlyMeteredCallsStop(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	u, wallet := m.customer(x402.Amount(prices.Write + prices.Lens))
	kept, lens := item("kept"), protocol.Gather{Task: "kept", Operation: "a"}
	u.write(kept)
	u.do("POST W/candidates", lens)
	equal(t, "balance", u.books().Amount, 0)

	for route, body := range map[string]any{
		"POST W/items": batch(item("more")), "PATCH W/items/" + kept.ID: api.ItemPatch{Text: new("other")},
		"POST W/search": protocol.Search{Query: "x"}, "POST W/candidates": protocol.Gather{}, "POST W/snapshots": snapshot("c1", nil),
		"POST W/imports": protocol.Import{Items: []workspace.Item{item("imported")}}, "POST W/facts": protocol.FactBatch{},
	} {
		mentions(t, u.refused(api.PaymentRequired, route, body), "`memo init --gateway "+publicURL+" --pay --usd 5`")
	}
	equal(t, "items", u.texts(), []string{"kept"})
	u.write(kept) // retries of what was paid for
	u.do("POST W/candidates", lens)
	for _, route := range []string{"GET /v1/me", "GET W", "GET W/archive", "GET W/changes", "DELETE W/items/" + kept.ID} {
		u.do(route, nil)
	}
	summary := call[api.UsageSummary](u, "GET /v1/usage/summary", nil)
	equal(t, "the summary", []any{*summary.BalanceUSD, summary.BalanceLow}, []any{0.0, true})

	m.pay(m.sign(wallet, dollar))
	u.note("more")
	equal(t, "low", u.books().Low, false)
}

func TestTheCallersAccountPays(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	wallet := m.wallet()
	invited := m.member(wallet.Address.String(), "namesake").in(dev)
	m.pay(m.sign(wallet, dollar))
	u := m.signIn(wallet, false)
	invite := call[api.Code](u, "POST /v1/invites", api.NewCode{})
	mate := user{world: m.world, key: call[api.Me](m.nobody(), redeem, protocol.Redeem{Code: invite.Secret, Name: "mate"}).Key.Secret}.in(shop)

	u.costs("a teammate's note", prices.Write, func() { mate.note("by a teammate") })
	u.costs("a note as a guest", prices.Write, func() { invited.admit(u, dev).note("by a guest") })
	u.costs("an invited account's notes", 0, func() {
		invited.note("at home")
		u.admit(invited, shop).note("as a guest")
	})
	equal(t, "the invited account", call[api.Balance](invited, "GET /v1/balance", nil), api.Balance{})
	equal(t, "its summary", call[api.UsageSummary](invited, "GET /v1/usage/summary", nil).BalanceUSD, nil)
	equal(t, "who paid", each(all[api.LedgerEntry](u, "/v1/ledger"), func(e api.LedgerEntry) string { return e.Member }), []string{"agent", "mate", ""})
}

func TestRacingCallsNeverOverdraw(t *testing.T) {
	const affordable = 10
	m := newMarket(t, dbtest.New(t), nil)
	u, _ := m.customer(x402.Amount(affordable * prices.Lens))
	gateways, repos := []*world{m.world, m.twin()}, []user{u, u.in(dev)}
	var served atomic.Int64
	var racing sync.WaitGroup
	for i := range 3 * affordable {
		racing.Go(func() {
			r := u.request("POST W/candidates", protocol.Gather{})
			if i%3 > 0 {
				r = repos[i%3-1].request("POST W/items", batch(item(fmt.Sprint("a", i)), item(fmt.Sprint("b", i))))
			}
			if response := gateways[i%2].serve(r); response.Code == http.StatusOK {
				served.Add(1)
			} else {
				equal(t, "refusal", errorCode(t, response), api.PaymentRequired)
			}
		})
	}
	racing.Wait()
	equal(t, "served, and left", []int64{served.Load(), u.books().Amount}, []int64{affordable, 0})
}
