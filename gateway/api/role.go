package api

import (
	"reflect"

	"github.com/memo/memo/workspace"
)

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
