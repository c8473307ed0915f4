package gateway_test

import (
	"testing"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

const redeem = "POST /v1/invites/redeem"

func (u user) invite(code api.NewCode) api.Code { return call[api.Code](u, "POST /v1/invites", code) }

func memberName(m api.Member) string { return m.Name }

func TestARefusedCodeSaysWhy(t *testing.T) {
	ann, _ := team(t)
	used, revoked, expired := ann.invite(api.NewCode{}), ann.invite(api.NewCode{}), ann.invite(api.NewCode{TTLSeconds: 60})
	join := call[api.Code](ann, "POST W/join-codes", api.NewCode{})
	ann.nobody().do(redeem, protocol.Redeem{Code: " " + used.Secret + "\n", Name: "cy"})
	ann.do("DELETE /v1/codes/"+revoked.ID, nil)
	ann.wait(time.Minute)

	for secret, words := range map[string]string{used.Secret: "already used", revoked.Secret: "revoked", expired.Secret: "expired", join.Secret: "--join", "memo_inv_X": "does not know"} {
		mentions(t, ann.nobody().refused(api.BadCode, redeem, protocol.Redeem{Code: secret, Name: "dee"}), words)
	}
	join.Secret = ""
	equal(t, "open codes", all[api.Code](ann, "/v1/codes"), []api.Code{join})
}

func TestAFailedRedemptionDoesNotSpendTheCode(t *testing.T) {
	ann, _ := team(t)
	code := ann.invite(api.NewCode{}).Secret
	ann.nobody().refused(api.Invalid, redeem, protocol.Redeem{Code: code})
	ann.nobody().do(redeem, protocol.Redeem{Code: code, Name: "cy"})

	join := protocol.Join{Code: call[api.Code](ann, "POST W/join-codes", api.NewCode{}).Secret, Repo: shop}
	ann.refused(api.Conflict, "POST /v1/join-codes/redeem", join)
	ann.member("other", "gus").do("POST /v1/join-codes/redeem", join)
}

func TestANamesakeIsAnotherMember(t *testing.T) {
	ann, _ := team(t)
	me := call[api.Me](ann.nobody(), redeem, protocol.Redeem{Code: ann.invite(api.NewCode{Name: "Ann"}).Secret, Name: "ignored"})
	equal(t, "account", me.Account, "acme")
	equal(t, "members", each(all[api.Member](ann, "/v1/members"), memberName), []string{"ann", "bob", "Ann-2"})
}

func TestGuessingIsLimitedAcrossGateways(t *testing.T) {
	ann, _ := team(t)
	good := protocol.Redeem{Code: ann.invite(api.NewCode{}).Secret, Name: "cy"}
	for range 10 {
		ann.nobody().refused(api.BadCode, redeem, protocol.Redeem{Code: "memo_inv_GUESS"})
		ann.refused(api.BadCode, "POST /v1/join-codes/redeem", protocol.Join{Code: "memo_join_GUESS", Repo: shop})
	}
	ann.refused(api.RateLimited, "POST /v1/join-codes/redeem", protocol.Join{Code: "memo_join_GUESS", Repo: shop})
	second := openWorld(t, ann.db).nobody()
	second.refused(api.RateLimited, redeem, good)
	equal(t, "Retry-After", second.send(redeem, good).Header().Get("Retry-After"), "60")

	elsewhere := second.request(redeem, protocol.Redeem{Code: "memo_inv_TYPO"})
	elsewhere.RemoteAddr = "[2001:db8::1]:1234"
	equal(t, "another address", errorCode(t, second.serve(elsewhere)), api.BadCode)
	second.wait(2 * time.Minute)
	second.do(redeem, good)
}

func TestRemovingAMemberClosesEveryWayIn(t *testing.T) {
	ann, bob := team(t)
	note, ci, code := bob.note("by bob"), bob.readOnly(), bob.invite(api.NewCode{})
	host := ann.member("other", "olga").in("example.com/other/app")
	host.admit(bob, host.repo)
	ann.do("DELETE /v1/members/bob", nil)

	bob.refused(api.Unauthorized, "GET W/items", nil)
	ci.refused(api.Unauthorized, "GET W/items", nil)
	ann.nobody().refused(api.BadCode, redeem, protocol.Redeem{Code: code.Secret, Name: "bob"})
	equal(t, "guests", all[api.Member](host, "W/guests"), nil)
	equal(t, "item", ann.get(note.ID), note)
	mentions(t, ann.refused(api.Conflict, "DELETE /v1/members/"+ann.id, nil), "last member")
}

func TestKeysAreRevokedByIDOrAnUnambiguousName(t *testing.T) {
	ann, _ := team(t)
	first, second := ann.readOnly(), ann.readOnly()
	ann.refused(api.Ambiguous, "DELETE /v1/keys/ci", nil)
	ann.do("DELETE /v1/keys/"+call[api.Me](first, "GET /v1/me", nil).Key.ID, nil)
	first.refused(api.Unauthorized, "GET /v1/me", nil)
	second.do("GET /v1/me", nil)
	equal(t, "keys", each(all[api.Key](ann, "/v1/keys"), func(k api.Key) string { return k.Name + k.Secret }), []string{"ann", "bob", "ci"})
}

func TestAGuestsBindingIsTheirsAloneAndWins(t *testing.T) {
	ann, _ := team(t)
	gus, mate := ann.member("other", "gus").in(shop), ann.member("other", "mate").in(shop)
	own := gus.workspace
	gus = ann.admit(gus, shop)

	equal(t, "the guest's workspace", gus.in(shop).workspace, ann.workspace)
	equal(t, "their mate's workspace", mate.in(shop).workspace, own)
	mate.at(ann.workspace).refused(api.NoWorkspace, "GET W/items", nil)
	equal(t, "roles", each(all[api.Workspace](gus, "/v1/workspaces"), func(w api.Workspace) api.Role { return w.Role }), []api.Role{api.RoleGuest, api.RoleMember})

	ann.do("DELETE W/guests/gus", nil)
	gus.refused(api.NoWorkspace, "GET W/items", nil)
	equal(t, "after removal", gus.in(shop).workspace, own)
}

func TestAGuestChangesTheirOwnItemsAndDisputesOthers(t *testing.T) {
	ann, _ := team(t)
	gus, gil := ann.guest("gus"), ann.guest("gil")
	theirs, own := ann.note("by ann"), gus.note("by gus")

	for _, patch := range []api.ItemPatch{{Confirm: new(true)}, {Done: new(true)}, {Proof: proof("a.ts")}, {Dispute: new("no"), Tags: &[]string{"x"}}} {
		gus.refused(api.Forbidden, "PATCH W/items/"+theirs.ID, patch)
	}
	equal(t, "own gate", gus.patch(own.ID, api.ItemPatch{Proof: proof("a.ts")}).Gate, workspace.GateAccepted)

	for _, withdrawer := range []user{gus, ann} {
		equal(t, "disputer", gus.patch(theirs.ID, api.ItemPatch{Dispute: new("wrong")}).Dispute.By, "gus")
		gil.refused(api.Forbidden, "PATCH W/items/"+theirs.ID, api.ItemPatch{Dispute: new("")})
		gil.refused(api.Forbidden, "PATCH W/items/"+theirs.ID, api.ItemPatch{Dispute: new("mine now")})
		equal(t, "withdrawn", withdrawer.patch(theirs.ID, api.ItemPatch{Dispute: new("")}).Dispute, nil)
	}
	ann.patch(own.ID, api.ItemPatch{Dispute: new("wrong")})
	gus.refused(api.Forbidden, "PATCH W/items/"+own.ID, api.ItemPatch{Dispute: new("")})
	gus.do("DELETE W/items/"+own.ID, nil)
}

func TestOnlyAMembersWordVerifiesAnItem(t *testing.T) {
	ann, _ := team(t)
	gus := ann.guest("gus")
	note := gus.note("on my word", confirmed, provenBy())
	equal(t, "as it is written", []any{note.Gate, note.ConfirmedBy}, []any{workspace.GatePending, ""})
	gus.refused(api.Forbidden, "PATCH W/items/"+note.ID, api.ItemPatch{Confirm: new(true)})
	equal(t, "by an empty proof", gus.patch(note.ID, api.ItemPatch{Proof: proof()}).Gate, workspace.GatePending)

	vouched, proven := item("vouched for", confirmed, provenBy()), item("proven", confirmed, provenBy("a.ts"))
	gus.do("POST W/imports", protocol.Import{Items: []workspace.Item{vouched, proven}})
	equal(t, "imported on a word", ann.get(vouched.ID).Gate, workspace.GatePending)
	equal(t, "imported with evidence", ann.get(proven.ID).Gate, workspace.GateAccepted)
	equal(t, "its confirmation", ann.get(proven.ID).ConfirmedBy, "")

	ann.patch(note.ID, api.ItemPatch{Confirm: new(true)})
	equal(t, "by a member, then tagged", gus.patch(note.ID, api.ItemPatch{Tags: &[]string{"x"}}).Gate, workspace.GateAccepted)
}
