package gateway_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/internal/x402/x402test"
)

const walletKeys = "POST /v1/wallet/keys"

func TestPaymentsAreOffUnlessAskedFor(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	u, _ := m.customer(100)
	u.world = openWorld(t, m.db)
	for _, route := range []string{"GET /v1/prices", "POST /v1/deposits", "POST /v1/wallet/challenges", walletKeys} {
		u.refused(api.NoPayments, route, "{}")
	}
	u.note("it would cost more than the balance")
	equal(t, "metered", call[api.Balance](u, "GET /v1/balance", nil).Metered, false)
}

func TestBadPaymentSettingsAreNamed(t *testing.T) {
	for want, change := range map[string]func(*gateway.Payments){
		"40 hex digits":    func(p *gateway.Payments) { p.PayTo = "0x" + strings.Repeat("ab", 32) },
		"checksum":         func(p *gateway.Payments) { p.PayTo = p.PayTo[:41] + "0" },
		"would be lost":    func(p *gateway.Payments) { p.PayTo = x402.Address{}.String() },
		"know the network": func(p *gateway.Payments) { p.Network = "base" },
		"the facilitator":  func(p *gateway.Payments) { p.Facilitator = "localhost:1" },
		"chain's node":     func(p *gateway.Payments) { p.ChainRPC = "abababab" },
		"gateway's addr":   func(p *gateway.Payments) { p.PublicURL = "memo.example.com" },
		"smallest deposit": func(p *gateway.Payments) { p.MinDeposit = 3 },
		"a price":          func(p *gateway.Payments) { p.Prices.Lens = -1 },
	} {
		p := &gateway.Payments{PayTo: x402test.Payee, Network: x402test.NetworkID, Facilitator: "http://127.0.0.1", MinDeposit: 1, MaxDeposit: 2}
		change(p)
		_, err := gateway.Open(t.Context(), gateway.Options{DB: dbtest.SQLite(t), Payments: p})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "abababab") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAPaymentIsCreditedOnceByRacingGateways(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	gateways, wallet := []*world{m.world, m.twin()}, m.wallet()
	payments := []*x402.Payment{m.sign(wallet, dollar), m.sign(wallet, 2*dollar), m.sign(wallet, 4*dollar)}
	var racing sync.WaitGroup
	for i := range 24 {
		racing.Go(func() {
			if response := gateways[i%2].present(payments[i%3]); response.Code != http.StatusOK {
				equal(t, "the loser's answer", errorCode(t, response), api.PaymentPending)
			}
		})
	}
	racing.Wait()
	m.wait(time.Hour) // an expired payment keeps its answer
	response := m.present(payments[0])
	receipt := must(x402.Decode[x402.Settlement](response.Header().Get(x402.ResponseHeader)))(t)
	equal(t, "receipt", receipt, x402.Settlement{
		Success: true, Transaction: decode[api.Deposit](t, response).Transaction, Network: x402test.NetworkID, Payer: wallet.Address.String(),
	})
	equal(t, "a key in the answer", strings.Contains(response.Body.String(), protocol.KeyPrefix), false)
	equal(t, "moved", m.network.Received(), 7*dollar)
	equal(t, "balance", m.signIn(wallet, false).books().Amount, int64(7*dollar))
}

func TestAPaymentThatDoesNotFitMovesNothing(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	wallet := m.wallet()
	poor, _ := m.network.NewWallet(dollar - 1)
	mentions(t, m.answer(m.sign(poor, dollar), api.PaymentRefused), "too little USDC")

	elsewhere, large, forged := m.offer(dollar), m.offer(dollar), m.sign(wallet, dollar)
	elsewhere.Accepts[0].PayTo, large.Accepts[0].Amount = poor.Address.String(), (101 * dollar).Units()
	forged.Payload.Authorization.From = m.wallet().Address
	for want, p := range map[string]*x402.Payment{
		"payee":        must(wallet.Pay(elsewhere, dollar, m.now()))(t),
		"limit":        must(wallet.Pay(large, 101*dollar, m.now()))(t),
		"expired":      must(wallet.Pay(m.offer(dollar), dollar, m.now().Add(-time.Hour)))(t),
		"lasts longer": must(wallet.Pay(m.offer(dollar), dollar, m.now().Add(time.Hour)))(t),
		"did not sign": forged,
	} {
		mentions(t, m.answer(p, api.PaymentRefused), want)
	}
	for header, want := range map[string]api.ErrorCode{"%%": api.Invalid, "W10=": api.Invalid, "e30=": api.PaymentRefused, x402.Encode(*m.sign(wallet, 100)): api.PaymentRefused} {
		r := m.nobody().request("POST /v1/deposits", protocol.NewDeposit{USD: "1"})
		r.Header.Set(x402.SignatureHeader, header)
		equal(t, header, errorCode(t, m.serve(r)), want)
	}
	for _, amount := range []string{"0", "-1", "0.0000001", "0.000099", "100.01", ""} {
		m.nobody().refused(api.Invalid, "POST /v1/deposits", protocol.NewDeposit{USD: amount})
	}
	m.network.Fail(x402test.Down)
	m.answer(m.sign(wallet, dollar), api.FacilitatorDown)
	m.network.Fail(x402test.None)
	m.reconcileAfter(time.Minute)
	equal(t, "moved", m.network.Received(), 0)
	equal(t, "rows", rowCounts(m.world), map[string]int{"identity": 1})
}

func TestAnUnknownOutcomeIsReconciled(t *testing.T) {
	for _, c := range []struct {
		name   string
		fault  x402test.Fault
		change func(*gateway.Payments)
		after  time.Duration
		want   api.ErrorCode
	}{
		{"a pending transaction, by the facilitator", x402test.Slow, withoutNode, time.Minute, ""},
		{"a call that never arrived, by another", x402test.Dropped, withoutNode, time.Minute, ""},
		{"a lost answer, by the chain", x402test.Lost, nil, time.Minute, ""},
		{"a lost answer, by the chain long after", x402test.Lost, nil, 72 * time.Hour, ""},
		{"an expired one, by the chain", x402test.Dropped, nil, time.Hour, api.PaymentRefused},
		{"a lost answer, not by a used nonce", x402test.Lost, withoutNode, time.Minute, api.PaymentPending},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMarket(t, dbtest.New(t), c.change)
			u, wallet := m.customer(dollar)
			m.network.Fail(c.fault)
			p := m.sign(wallet, 2*dollar)
			m.answer(p, api.PaymentPending)
			equal(t, "credited early", u.books().Amount, int64(dollar))
			equal(t, "pending", len(u.books().Pending), 1)
			m.network.Fail(x402test.None)
			m.reconcileAfter(c.after)
			equal(t, "credited", u.books().Amount == int64(3*dollar), c.want == "")
			m.answer(p, c.want)
		})
	}
}

func TestANonceSpentOnSomethingElseEarnsNothing(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	u, wallet := m.customer(dollar)
	m.network.Fail(x402test.Dropped)
	p := m.sign(wallet, 50*dollar)
	m.answer(p, api.PaymentPending)
	other := p.Payload.Authorization
	other.Value = 1
	m.network.Spend(other)
	m.reconcileAfter(time.Minute)
	mentions(t, m.answer(p, api.PaymentRefused), "used its nonce for another")
	equal(t, "balance", u.books().Amount, int64(dollar))
}

func TestARefusedPaymentThatMovesAnywayIsCredited(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	u, wallet := m.customer(dollar)
	m.network.Fail(x402test.Overtook)
	m.pay(m.sign(wallet, 2*dollar))

	m.network.Fail(x402test.Refuses)
	late := m.sign(wallet, 4*dollar)
	m.answer(late, api.PaymentRefused)
	m.network.Spend(late.Payload.Authorization)
	m.reconcileAfter(time.Hour)
	equal(t, "balance", u.books().Amount, int64(7*dollar))
}

func TestTheOperatorResolvesWhatNobodyElseCan(t *testing.T) {
	m := newMarket(t, dbtest.New(t), withoutNode)
	u, wallet := m.customer(dollar)
	for _, fault := range []x402test.Fault{x402test.Lost, x402test.Dropped} {
		m.network.Fail(fault)
		m.answer(m.sign(wallet, dollar), api.PaymentPending)
	}
	open, hash := must(m.UnsettledDeposits(t.Context()))(t), x402.Keccak("seen on the chain").String()
	if _, err := m.ResolveDeposit(t.Context(), open[1].ID, ""); err == nil {
		t.Error("a deposit that can still move was closed")
	}
	m.wait(time.Hour)
	equal(t, "state", must(m.ResolveDeposit(t.Context(), open[1].ID, ""))(t).State, api.DepositFailed)
	for _, transaction := range []string{hash, hash, ""} {
		equal(t, "state", must(m.ResolveDeposit(t.Context(), open[0].ID, transaction))(t).State, api.DepositSettled)
	}
	equal(t, "balance", u.books().Amount, int64(m.network.Received()))
	equal(t, "audited", must(m.Audit(t.Context(), protocol.AuditQuery{Limit: 1}))(t)[0].Action, "deposit.credited")
}

func TestAKeyNeedsAFreshChallengeSignedForThisGateway(t *testing.T) {
	m, other := newMarket(t, dbtest.New(t), nil), newMarket(t, dbtest.New(t), nil)
	wallet, stranger, nobody := m.wallet(), m.wallet(), m.nobody()
	nobody.refused(api.NotFound, walletKeys, m.proof(wallet, false))
	payment := m.sign(wallet, dollar)
	m.pay(payment)

	withPayment, upgraded, relayed := m.proof(wallet, false), m.proof(wallet, false), m.proof(wallet, false)
	withPayment.Signature, upgraded.Recover, relayed.Gateway = payment.Payload.Signature, true, "https://other.example.com"
	relayed = signed(wallet, relayed)
	relabelled := relayed
	relabelled.Gateway = publicURL
	for _, proof := range []protocol.WalletProof{withPayment, upgraded, relayed, relabelled, signed(stranger, m.proof(wallet, false))} {
		nobody.refused(api.Forbidden, walletKeys, proof)
	}
	nobody.refused(api.BadCode, walletKeys, other.proof(wallet, false))

	once, late := m.proof(wallet, false), m.proof(wallet, false)
	nobody.do(walletKeys, once)
	user{world: m.twin()}.refused(api.BadCode, walletKeys, once)
	m.wait(2 * time.Minute)
	nobody.refused(api.BadCode, walletKeys, late)
}

func TestAGatewayThatDoesNotKnowItsURLServesWalletsOnlyOnLoopback(t *testing.T) {
	m := newMarket(t, dbtest.New(t), func(p *gateway.Payments) { p.PublicURL = "" })
	m.nobody().do("POST /v1/wallet/challenges", protocol.NewChallenge{Gateway: "http://127.0.0.1:7411", Wallet: x402test.Payee})
	mentions(t, m.nobody().refused(api.Forbidden, "POST /v1/wallet/challenges", protocol.NewChallenge{Gateway: "http://example.com", Wallet: x402test.Payee}), "--public-url")
}

func TestRecoveryKeepsAllButTheKeys(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	first, wallet := m.customer(dollar)
	first.note("mine", private)
	second, made := m.signIn(wallet, false), first.readOnly()
	invite := call[api.Code](first, "POST /v1/invites", api.NewCode{})
	m.pay(m.sign(wallet, dollar))
	before := first.books()

	recovered := m.signIn(wallet, true)
	for _, old := range []user{first, second, made} {
		old.refused(api.Unauthorized, "GET /v1/me", nil)
	}
	m.nobody().refused(api.BadCode, redeem, protocol.Redeem{Code: invite.Secret, Name: "late"})
	equal(t, "balance", recovered.books(), before)
	equal(t, "items", recovered.texts(), []string{"mine"})
}

func TestErasingAWalletsAccountDoesNotReviveItsPayments(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	wallet := m.wallet()
	payment := m.sign(wallet, dollar)
	m.pay(payment)
	m.signIn(wallet, false).note("paid for")
	equal(t, "forfeited", must(m.Erase(t.Context(), protocol.Holding{Account: wallet.Address.String()}, false))(t).Balance, int64(dollar)-prices.Write)
	m.pay(payment)
	equal(t, "rows left", rowCounts(m.world), map[string]int{"identity": 1, "audit": 1, "deposits": 1})
}
