package api

import (
	"reflect"
	"time"

	"github.com/memo/memo/workspace"
)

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

// SignIn is a single-use link to the portal. The browser that opens it acts as
// the caller's key.
type SignIn struct {
	Path    string    `json:"path"` // to follow the gateway's URL
	Expires time.Time `json:"expires"`
}

// Role is what a caller may do in a workspace.
type Role string

// The roles. A read-only key narrows either to reading.
const (
	RoleMember Role = "member" // of the owning account
	RoleGuest  Role = "guest"  // by join code
)

// Permit returns the gateway's refusal, if any, of a patch by someone in this
// role. A nil patch is a deletion.
func (r Role) Permit(memberID string, it *workspace.Item, p *ItemPatch) error {
	own, guest := it.AuthorID == memberID, r != RoleMember
	switch {
	case guest && !own && (p == nil || !p.onlyDisputes()):
		return &Error{Code: Forbidden, Message: "a guest may change only their own notes", Hint: "dispute it, or write one that supersedes it"}
	case p == nil:
		return nil
	case guest && p.Dispute != nil && it.Dispute != nil && it.Dispute.ByID != memberID:
		return &Error{Code: Forbidden, Message: "it is already disputed by " + it.Dispute.By, Hint: "only they or a member can withdraw or replace the objection"}
	case !own && p.Visibility != nil && *p.Visibility != it.Visibility:
		return &Error{Code: Forbidden, Message: "only its author can make a note private", Hint: "delete it, or ask " + it.Author}
	case p.Confirm != nil && *p.Confirm:
		return r.PermitConfirming()
	}
	return nil
}

// PermitConfirming refuses a guest, whose word verifies nothing.
func (r Role) PermitConfirming() error {
	if r == RoleMember {
		return nil
	}
	return &Error{Code: Forbidden, Message: "a guest cannot confirm a note", Hint: "leave it for a member to confirm, or give it evidence"}
}

func (p *ItemPatch) onlyDisputes() bool {
	return reflect.DeepEqual(*p, ItemPatch{Revision: p.Revision, Dispute: p.Dispute, Agent: p.Agent, Operation: p.Operation})
}
