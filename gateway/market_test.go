package gateway_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/internal/x402/x402test"
)

const (
	dollar    = x402.Dollar
	publicURL = "https://memo.example.com"
)

var prices = api.Prices{Write: 1000, Lens: 2000, Search: 300, Sync: 10_000}

// market is a world that takes payments.
type market struct {
	*world
	network *x402test.Network
}

func newMarket(t testing.TB, db string, change func(*gateway.Payments)) *market {
	m := &market{}
	m.network = x402test.New(t, m.now)
	p := &gateway.Payments{
		PayTo: x402test.Payee, Network: x402test.NetworkID, Facilitator: m.network.URL, ChainRPC: m.network.URL + "/rpc",
		PublicURL: publicURL, MinDeposit: 100, MaxDeposit: int64(100 * dollar), Prices: prices,
	}
	if change != nil {
		change(p)
	}
	m.world = openWith(t, gateway.Options{DB: db, Payments: p})
	return m
}

func withoutNode(p *gateway.Payments) { p.ChainRPC = "" }

func (m *market) now() time.Time {
	if m.world == nil {
		return time.Date(2025, 12, 31, 23, 0, 0, 0, time.UTC)
	}
	return time.Unix(0, m.clock.Load())
}

// twin is another gateway on the same database and clock.
func (m *market) twin() *world {
	w := openWith(m.t, gateway.Options{DB: m.db, Payments: m.payments})
	w.SetClock(m.now)
	return w
}

func (m *market) wallet() *x402.Wallet {
	wallet, _ := m.network.NewWallet(100 * dollar)
	return wallet
}

func (m *market) offer(amount x402.Amount) x402.Required {
	m.t.Helper()
	response := m.nobody().send("POST /v1/deposits", protocol.NewDeposit{USD: amount.Decimal()})
	equal(m.t, "the offer's status", response.Code, http.StatusPaymentRequired)
	return must(x402.Decode[x402.Required](response.Header().Get(x402.RequiredHeader)))(m.t)
}

func (m *market) sign(wallet *x402.Wallet, amount x402.Amount) *x402.Payment {
	m.t.Helper()
	return must(wallet.Pay(m.offer(amount), amount, m.now()))(m.t)
}

func (w *world) present(p *x402.Payment) *httptest.ResponseRecorder {
	r := w.nobody().request("POST /v1/deposits", protocol.NewDeposit{USD: p.Payload.Authorization.Value.Decimal()})
	r.Header.Set(x402.SignatureHeader, x402.Encode(*p))
	return w.serve(r)
}

// answer presents a payment, which must get this code, and returns the body.
func (m *market) answer(p *x402.Payment, want api.ErrorCode) string {
	m.t.Helper()
	response := m.present(p)
	if got := errorCode(m.t, response); got != want {
		m.t.Fatalf("want %q, got %d %s", want, response.Code, response.Body)
	}
	return response.Body.String()
}

func (m *market) pay(p *x402.Payment) {
	m.t.Helper()
	m.answer(p, "")
}

func (m *market) proof(wallet *x402.Wallet, recovers bool) protocol.WalletProof {
	m.t.Helper()
	proof := protocol.WalletProof{NewChallenge: protocol.NewChallenge{Gateway: publicURL, Wallet: wallet.Address.String()}, Recover: recovers, Name: "agent"}
	proof.Challenge = call[protocol.Challenge](m.nobody(), "POST /v1/wallet/challenges", proof.NewChallenge).Challenge
	return signed(wallet, proof)
}

func signed(wallet *x402.Wallet, proof protocol.WalletProof) protocol.WalletProof {
	request := x402.KeyRequest{Gateway: proof.Gateway, Recover: proof.Recover}
	_, _ = request.Wallet.UnmarshalText([]byte(proof.Wallet)), request.Challenge.UnmarshalText([]byte(proof.Challenge))
	proof.Signature = wallet.Sign(request)
	return proof
}

func (m *market) signIn(wallet *x402.Wallet, recovers bool) user {
	m.t.Helper()
	me := call[api.Me](m.nobody(), "POST /v1/wallet/keys", m.proof(wallet, recovers))
	return user{world: m.world, id: me.Member.ID, key: me.Key.Secret}.in(shop)
}

// customer has made a first deposit.
func (m *market) customer(amount x402.Amount) (user, *x402.Wallet) {
	m.t.Helper()
	wallet := m.wallet()
	m.pay(m.sign(wallet, amount))
	return m.signIn(wallet, false), wallet
}

func (m *market) reconcileAfter(d time.Duration) {
	m.t.Helper()
	m.wait(d)
	if err := m.Reconcile(m.t.Context()); err != nil {
		m.t.Fatal(err)
	}
}

// books returns the balance, once the whole ledger is seen to add up to it.
func (u user) books() api.Balance {
	u.t.Helper()
	var deposited, charged int64
	entries := call[protocol.Page[api.LedgerEntry]](u, "GET /v1/ledger?limit=1000", nil).Items
	slices.Reverse(entries)
	for i, e := range entries {
		deposited, charged = deposited+max(e.Amount, 0), charged+max(-e.Amount, 0)
		if e.Seq != int64(i+1) || e.Balance != deposited-charged || e.Balance < 0 {
			u.t.Fatalf("entry %d is %+v, after deposits of %d and charges of %d", i+1, e, deposited, charged)
		}
	}
	b := call[api.Balance](u, "GET /v1/balance", nil)
	equal(u.t, "deposits, charges and balance", []int64{b.Deposited, b.Charged, b.Amount}, []int64{deposited, charged, deposited - charged})
	return b
}

// costs checks what do adds to the charges.
func (u user) costs(what string, want int64, do func()) {
	u.t.Helper()
	before := u.books().Charged
	do()
	equal(u.t, "the cost of "+what, u.books().Charged-before, want)
}
