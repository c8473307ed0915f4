// Package x402test stands in for a facilitator and its chain, on loopback, in tests
// that need them to fail on cue. The official facilitator on anvil is in
// ../testdata/official.
package x402test

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/memo/memo/internal/x402"
)

// The network that it plays, and a payee there.
const (
	NetworkID = "eip155:84532"
	Payee     = "0x70997970C51812dc3A010C7d01b50e0d17dc79C8"
)

// Fault is a way for the facilitator to fail.
type Fault string

// The faults. All but Down are in settling alone.
const (
	None     Fault = ""
	Down     Fault = "down"     // it answers 502
	Dropped  Fault = "dropped"  // it hangs up, and nothing moves
	Lost     Fault = "lost"     // the money moves, and it hangs up
	Slow     Fault = "slow"     // the money moves, and it says that the transaction is pending
	Refuses  Fault = "refuses"  // nothing moves, and it says so
	Overtook Fault = "overtook" // someone else sends the payment first, so it says that it failed
)

// Network is a facilitator at URL, and a node at URL + "/rpc".
type Network struct {
	URL string

	now     func() time.Time
	genesis int64 // there is a block a second from then
	mu      sync.Mutex
	fault   Fault
	held    map[x402.Address]x402.Amount
	uses    map[x402.Word]use  // by transaction
	waiting map[x402.Word]bool // transactions that were called pending
	seen    map[x402.Word]bool // nonces
}

// use is an authorization that the chain carried out.
type use struct {
	x402.Authorization
	block int64
}

// transactionOf is one for each of a wallet's nonces.
func transactionOf(from, nonce x402.Word) x402.Word {
	return x402.Keccak(from.String() + nonce.String())
}

// New starts one that goes by the given clock.
func New(t testing.TB, now func() time.Time) *Network {
	n := &Network{
		now: now, genesis: now().Unix() - 1000,
		held: map[x402.Address]x402.Amount{}, uses: map[x402.Word]use{}, waiting: map[x402.Word]bool{}, seen: map[x402.Word]bool{},
	}
	server := httptest.NewServer(http.HandlerFunc(n.serve))
	t.Cleanup(server.Close)
	n.URL = server.URL
	return n
}

// NewWallet makes a throwaway wallet that holds an amount.
func (n *Network) NewWallet(amount x402.Amount) (wallet *x402.Wallet, privateKey string) {
	var raw [32]byte
	_, _ = rand.Read(raw[:])
	privateKey = "0x" + hex.EncodeToString(raw[:])
	wallet, err := x402.ParseWallet(privateKey)
	if err != nil {
		panic(err)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.held[wallet.Address] = amount
	return wallet, privateKey
}

// Fail sets the fault from now on.
func (n *Network) Fail(fault Fault) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.fault = fault
}

// Received is what the payee holds.
func (n *Network) Received() x402.Amount {
	payee, _ := x402.ParseAddress(Payee)
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.held[payee]
}

// Payments counts the different ones that the facilitator was shown.
func (n *Network) Payments() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(n.seen)
}

// Spend carries out an authorization behind the facilitator's back.
func (n *Network) Spend(a x402.Authorization) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.move(a)
}

func (n *Network) move(a x402.Authorization) {
	n.held[a.From] -= a.Value
	n.held[a.To] += a.Value
	n.uses[transactionOf(a.From.Word(), a.Nonce)] = use{a, n.head()}
}

func (n *Network) head() int64 { return n.now().Unix() - n.genesis }

type object = map[string]any

func (n *Network) serve(w http.ResponseWriter, r *http.Request) {
	var in struct {
		PaymentPayload x402.Payment
		Method         string
		Params         []json.RawMessage
	}
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	var out any
	switch p := &in.PaymentPayload; {
	case r.URL.Path == "/rpc":
		out = object{"result": n.node(in.Method, in.Params)}
	case n.fault == Down:
		n.seen[p.Payload.Authorization.Nonce] = true
		w.WriteHeader(http.StatusBadGateway)
	case r.URL.Path == "/verify":
		n.seen[p.Payload.Authorization.Nonce] = true
		out = object{"isValid": n.objection(p) == "", "invalidReason": n.objection(p)}
	default:
		out = n.settle(p)
	}
	_ = json.NewEncoder(w).Encode(out)
}

func (n *Network) objection(p *x402.Payment) string {
	a := p.Payload.Authorization
	_, used := n.uses[transactionOf(a.From.Word(), a.Nonce)]
	switch _, err := p.Check(); {
	case err != nil:
		return "invalid_signature"
	case n.now().Unix() >= a.ValidBefore:
		return "expired"
	case used:
		return "nonce_already_used"
	case n.held[a.From] < a.Value:
		return "insufficient_funds"
	}
	return ""
}

// settle, like the official one, follows up only a transaction that it called pending.
func (n *Network) settle(p *x402.Payment) x402.Settlement {
	a := p.Payload.Authorization
	hash := transactionOf(a.From.Word(), a.Nonce)
	sent := x402.Settlement{Success: true, Transaction: hash.String(), Network: NetworkID, Payer: a.From.String()}
	switch objection := n.objection(p); {
	case n.fault == Dropped:
		panic(http.ErrAbortHandler)
	case n.waiting[hash]:
	case objection != "":
		return x402.Settlement{ErrorReason: objection}
	case n.fault == Refuses:
		return x402.Settlement{ErrorReason: "transaction_failed"}
	default:
		n.move(a)
	}
	switch n.waiting[hash] = n.fault == Slow; n.fault {
	case Lost:
		panic(http.ErrAbortHandler)
	case Slow:
		sent.Success, sent.ErrorReason = false, "settlement_pending"
	case Overtook:
		return x402.Settlement{ErrorReason: "nonce_already_used"}
	}
	return sent
}
