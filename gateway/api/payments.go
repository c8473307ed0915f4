package api

import "time"

// Prices are in micro-dollars, as is every amount here that is not text.
type Prices struct {
	Write  int64 `json:"write"`  // an item that is stored, imported or reworded
	Lens   int64 `json:"lens"`   // the candidates for one lens
	Search int64 `json:"search"` // one search, with all its pages
	Sync   int64 `json:"sync"`   // a snapshot of a commit
}

// Terms answers GET /v1/prices, which needs no key.
type Terms struct {
	Network    string `json:"network"` // in CAIP-2 form
	Asset      string `json:"asset"`   // its USDC contract
	PayTo      string `json:"pay_to"`
	MinDeposit int64  `json:"min_deposit_micro_usd"`
	MaxDeposit int64  `json:"max_deposit_micro_usd"`
	Prices     Prices `json:"prices_micro_usd"`
}

// Deposit is a payment to a wallet's account.
type Deposit struct {
	ID          string       `json:"id"`
	State       DepositState `json:"state"`
	Amount      int64        `json:"micro_usd"`
	Network     string       `json:"network"`
	Wallet      string       `json:"wallet"`
	PayTo       string       `json:"pay_to"`
	Nonce       string       `json:"nonce"`
	Transaction string       `json:"transaction,omitempty"`
	Reason      string       `json:"reason,omitempty"` // why it failed
	Time        time.Time    `json:"time"`
}

// DepositState says whether a deposit's money has moved.
type DepositState string

// The states of a deposit.
const (
	DepositPending DepositState = "pending" // not known yet
	DepositSettled DepositState = "settled" // and credited
	DepositFailed  DepositState = "failed"
)

// Balance answers GET /v1/balance. The rest is zero unless the account is metered.
type Balance struct {
	Metered   bool      `json:"metered"`
	Wallet    string    `json:"wallet,omitempty"`
	Amount    int64     `json:"micro_usd"`
	Low       bool      `json:"low"`
	Deposited int64     `json:"deposited_micro_usd"`
	Charged   int64     `json:"charged_micro_usd"`
	Pending   []Deposit `json:"pending"`
}

// LedgerEntry is a deposit or a charge. GET /v1/ledger lists the account's, newest
// first.
type LedgerEntry struct {
	Seq         int64     `json:"seq"`
	Time        time.Time `json:"time"`
	Kind        string    `json:"kind"` // "deposit", or the name of a price
	Quantity    int64     `json:"quantity"`
	Amount      int64     `json:"micro_usd"`         // negative for a charge
	Balance     int64     `json:"balance_micro_usd"` // after it
	Member      string    `json:"member,omitempty"`  // who made the call
	Transaction string    `json:"transaction,omitempty"`
}
