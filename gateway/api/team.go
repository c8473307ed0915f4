package api

import (
	"crypto/sha256"
	"encoding/hex"
	"time"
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

// Me answers GET /v1/me.
type Me struct {
	Account string `json:"account"`
	Member  Member `json:"member"`
	Key     Key    `json:"key"`
	Wallet  string `json:"wallet,omitempty"` // that funds the account, if one does
}

// Member is a person. GET /v1/members lists the account's, and
// DELETE /v1/members/{member} removes one. GET W/guests and
// DELETE W/guests/{member} do the same for a workspace's guests.
type Member struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Account string    `json:"account"`
	Joined  time.Time `json:"joined"`
}

// Redeem is the body of POST /v1/invites/redeem, which needs no key and answers
// with [Me], whose key has its secret.
type Redeem struct {
	Code string `json:"code"`
	Name string `json:"name"` // the new member's, unless the invite names them
}

// Key is a member's credential. GET /v1/keys lists the account's, and
// DELETE /v1/keys/{key} revokes one.
type Key struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Member   string    `json:"member"` // its holder's name
	ReadOnly bool      `json:"read_only"`
	Created  time.Time `json:"created"`
	Secret   string    `json:"key,omitempty"` // given once, when it is made
}

// NewKey is the body of POST /v1/keys, which answers with a [Key].
type NewKey struct {
	Name     string `json:"name"`
	ReadOnly bool   `json:"read_only"`
}

// Code is a single-use invite or join code. GET /v1/codes lists the account's
// open ones, and DELETE /v1/codes/{code} revokes one by its id.
type Code struct {
	ID        string    `json:"id"`
	Kind      string    `json:"kind"` // "invite" or "join"
	Name      string    `json:"name,omitempty"`
	Workspace string    `json:"workspace,omitempty"`
	Expires   time.Time `json:"expires"`
	Secret    string    `json:"code,omitempty"` // given once, when it is made
}

// NewCode is the body of POST /v1/invites and POST W/join-codes, which answer
// with a [Code].
type NewCode struct {
	Name       string `json:"name,omitempty"`        // whom it is for
	TTLSeconds int64  `json:"ttl_seconds,omitempty"` // seven days if zero
}

// Join is the body of POST /v1/join-codes/redeem, which makes the caller a guest and answers
// with a [Binding].
type Join struct {
	Code string `json:"code"`
	Repo string `json:"repo"`
}

// NewSignIn is the body of POST /v1/sign-ins, which answers with a [SignIn].
type NewSignIn struct {
	Workspace string `json:"workspace,omitempty"` // the one to open first
}

// SignIn is a single-use link to the portal. The browser that opens it acts as
// the caller's key.
type SignIn struct {
	Path    string    `json:"path"` // to follow the gateway's URL
	Expires time.Time `json:"expires"`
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
