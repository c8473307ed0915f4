package protocol

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/memo/memo/gateway/api"
)

// How each kind of secret starts.
const (
	KeyPrefix    = "memo_key_"
	InvitePrefix = "memo_inv_"
	JoinPrefix   = "memo_join_"
)

// SecretID returns the id of a key or a code, so that whoever finds one leaked
// can revoke it.
func SecretID(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:8])
}

// Redeem is the body of POST /v1/invites/redeem, which needs no key and answers
// with [api.Me], whose key has its secret.
type Redeem struct {
	Code string `json:"code"`
	Name string `json:"name"` // the new member's, unless the invite names them
}

// Join is the body of POST /v1/join-codes/redeem, which makes the caller a guest and answers
// with a [Binding].
type Join struct {
	Code string `json:"code"`
	Repo string `json:"repo"`
}

// NewSignIn is the body of POST /v1/sign-ins, which answers with a [api.SignIn].
type NewSignIn struct {
	Workspace string `json:"workspace,omitempty"` // the one to open first
}

// AuditEntry is a line of the audit log. It never has a secret or an item's text.
// GET /v1/audit lists the account's, latest first.
type AuditEntry struct {
	Time      time.Time `json:"time"`
	Account   string    `json:"account,omitempty"` // the one that owns what changed
	Workspace string    `json:"workspace,omitempty"`
	Actor     string    `json:"actor,omitempty"` // a member's name; empty for the operator
	ActorID   string    `json:"actor_id,omitempty"`
	Key       string    `json:"key_id,omitempty"` // the actor's
	Action    string    `json:"action"`           // such as "key.revoked"
	Subject   string    `json:"subject,omitempty"`
	Request   string    `json:"request_id,omitempty"`
}

// Binding says which workspace a repo uses. It answers GET /v1/bindings/current?repo=KEY.
type Binding struct {
	Workspace   string   `json:"workspace"`
	Repo        string   `json:"repo"` // the current key, if the repo was renamed
	Pipeline    string   `json:"pipeline"`
	Environment string   `json:"environment"`
	Role        api.Role `json:"role"`
	// Deserted is set for a guest once the members have moved every repo to another workspace.
	Deserted bool `json:"deserted,omitempty"`
}

// Bind is the body of POST /v1/bindings, which answers with the repo's
// [Binding], making a workspace if it has none.
type Bind struct {
	Repo string `json:"repo"`
	// RenamedFrom is the repo's former key. The new key takes over its binding,
	// items and graph, and the former one remains an alias.
	RenamedFrom string `json:"renamed_from,omitempty"`
	// Aliases are up to four more keys of the repo. Those that are free lead to it
	// from now on.
	Aliases []string `json:"aliases,omitempty"`
}

// NewDeposit is the body of POST /v1/deposits, an x402 resource that needs no
// key. Once paid, it answers with a [api.Deposit].
type NewDeposit struct {
	USD string `json:"usd"` // as in "5" or "0.25"
}

// NewChallenge is the body of POST /v1/wallet/challenges, which needs no key and
// answers with a [Challenge].
type NewChallenge struct {
	Gateway string `json:"gateway"` // the URL that the caller reaches it by
	Wallet  string `json:"wallet"`
}

// Challenge is for a wallet to sign, once.
type Challenge struct {
	Challenge string    `json:"challenge"`
	Expires   time.Time `json:"expires"`
}

// WalletProof is the body of POST /v1/wallet/keys, which needs no key and answers
// with [api.Me], whose key has its secret.
type WalletProof struct {
	NewChallenge
	Challenge string `json:"challenge"`
	Recover   bool   `json:"recover,omitempty"` // revoke the holder's other keys
	Signature string `json:"signature"`
	Name      string `json:"name,omitempty"` // the holder's, for a first key
}
