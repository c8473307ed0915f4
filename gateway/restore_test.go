package gateway_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func (w *world) backUp() string {
	w.t.Helper()
	path := dbtest.SQLite(w.t)
	return must(path, w.Backup(w.t.Context(), path))(w.t)
}

func (w *world) restore(from string) *protocol.Restored {
	w.t.Helper()
	return must(gateway.Restore(w.t.Context(), from, w.db, true))(w.t)
}

func carried(r *protocol.Restored) map[string]int {
	counts := map[string]int{}
	for _, c := range r.Carried {
		counts[c.Kind] = c.Count
	}
	return counts
}

func (u user) makePrivate(id string) { u.do("PATCH W/items/"+id, `{"visibility": "private"}`) }

func TestARestoreUndoesNoRemoval(t *testing.T) {
	ann, bob := team(t)
	guest, robot, browser := ann.guest("gil"), ann.readOnly(), ann.browser()
	used, revoked := call[api.Code](ann, "POST /v1/invites", api.NewCode{}), call[api.Code](ann, "POST W/join-codes", api.NewCode{})
	bundle := call[api.Bundle](ann, "POST W/bundles", api.NewBundle{Publish: true})
	deleted, hidden := ann.note("a password"), ann.note("a salary")
	ann.note("an old note")
	tenant, other := lived(ann.world, "zebra"), ann.in("example.com/acme/other")
	backup := ann.backUp()

	ann.do("DELETE /v1/members/bob", nil)
	ann.do("DELETE W/guests/gil", nil)
	ann.do("DELETE /v1/keys/ci", nil)
	ann.do("DELETE /v1/codes/"+revoked.ID, nil)
	ann.do("DELETE /v1/bundles/"+bundle.ID, nil)
	ann.do("DELETE W/items/"+deleted.ID, nil)
	ann.makePrivate(hidden.ID)
	browser.serve(browser.visit(http.MethodPost, "/ui/sign-out", nil))
	cy := user{world: ann.world, key: call[api.Me](ann.nobody(), redeem, protocol.Redeem{Code: used.Secret, Name: "cy"}).Key.Secret}.in(shop)
	laterDeleted, laterHidden := ann.note("a later password"), ann.note("a later salary")
	ann.do("DELETE W/items/"+laterDeleted.ID, nil)
	ann.makePrivate(laterHidden.ID)
	ann.note("a later note")
	must(ann.Erase(t.Context(), protocol.Holding{Account: "zebra"}, false))(t)
	must(ann.Erase(t.Context(), protocol.Holding{Workspace: other.workspace}, false))(t)
	log := must(ann.Audit(t.Context(), protocol.AuditQuery{}))(t)

	restored := ann.restore(backup)
	equal(t, "carried over", carried(restored), map[string]int{
		"erased_accounts": 1, "erased_workspaces": 2, "removed_members": 2, "new_members": 1, "removed_guests": 1, "revoked_keys": 3, "new_keys": 1,
		"closed_codes": 3, "ended_sessions": 1, "withdrawn_bundles": 2, "deleted_notes": 2, "notes_made_private": 2, "audit_entries": 10,
	})
	mentions(t, strings.Join(restored.Check, ""), "stays erased")
	for _, u := range []user{bob, robot, tenant} {
		u.refused(api.Unauthorized, "GET /v1/me", nil)
	}
	guest.refused(api.NoWorkspace, "GET W", nil)
	other.refused(api.NoWorkspace, "GET W", nil)
	mentions(t, guest.refused(api.BadCode, "POST /v1/join-codes/redeem", protocol.Join{Code: revoked.Secret, Repo: shop}), "revoked")
	mentions(t, ann.nobody().refused(api.BadCode, redeem, protocol.Redeem{Code: used.Secret, Name: "eve"}), "already used")
	guest.refused(api.NotFound, "GET /v1/bundles/"+bundle.ID, nil)
	equal(t, "the portal's answer", browser.open("").Code, http.StatusUnauthorized)
	equal(t, "the audit log", must(ann.Audit(t.Context(), protocol.AuditQuery{}))(t)[:len(log)], log)
	equal(t, "a deleted note on disk", ann.onDisk("a password") || ann.onDisk("of zebra"), false)

	// A copy that missed the changes cannot undo them either.
	cy.do("POST W/recoveries", protocol.Recovery{Items: []workspace.Item{deleted, hidden, laterDeleted, laterHidden}})
	equal(t, "a teammate's notes", cy.texts(), []string{"an old note"})
	equal(t, "a teammate's search", cy.found("salary"), nil)
	equal(t, "changes in a teammate's feed", len(call[protocol.Changes](cy, "GET W/changes", nil).Changes), 5)
	equal(t, "the author's search", len(ann.found("salary")), 2)
}

func TestARestoreKeepsEveryBalance(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	first := m.backUp()
	old, wallet := m.customer(dollar)
	backup := m.backUp()
	payment := m.sign(wallet, 50*dollar)
	m.pay(payment)
	lost := old.note("paid for")
	recovered := m.signIn(wallet, true)
	fresh, _ := m.customer(2 * dollar)
	fresh.note("paid for too")
	want := []api.Balance{recovered.books(), fresh.books()}

	restored := m.restore(backup)
	equal(t, "deposits and charges", []int{carried(restored)["deposits"], carried(restored)["charges"]}, []int{2, 2})
	old.refused(api.Unauthorized, "GET /v1/me", nil)
	m.pay(payment)
	recovered.do("POST W/recoveries", protocol.Recovery{Items: []workspace.Item{lost}})
	equal(t, "balances", []api.Balance{recovered.books(), fresh.books()}, want)
	equal(t, "notes", [][]string{recovered.texts(), fresh.texts()}, [][]string{{"paid for"}, nil})

	m.restore(first)
	equal(t, "balances, from a backup with no account", []api.Balance{recovered.books(), fresh.books()}, want)
}

func TestARestoreAddsUpPaymentsThatWereMadeOnEachSide(t *testing.T) {
	m := newMarket(t, dbtest.New(t), nil)
	m.member("acme", "ann")
	apart, wallet := m.copy(t), m.wallet()
	m.pay(m.sign(wallet, dollar))
	u, backup := m.signIn(wallet, false), m.backUp()
	equal(t, "a deposit on the other side", apart.present(m.sign(wallet, 2*dollar)).Code, http.StatusOK)
	apart.restore(backup)
	u.world = apart
	equal(t, "the balance", u.books().Amount, int64(3*dollar))
}

// Whichever of two moments is restored over the other, access is as at the later.
func TestARestoreGivesTheLaterAccessInEitherDirection(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		ann, _ := team(t)
		people, notes := []user{ann.guest("first")}, []string{ann.note("first").ID}
		pick := func() user { return people[random.IntN(len(people))] }
		live := func() {
			for range 25 {
				name, note := fmt.Sprint("n", random.Uint32()), "W/items/"+notes[random.IntN(len(notes))]
				switch u := pick(); random.IntN(10) {
				case 0:
					people = append(people, ann.member("acme", name).in(shop))
				case 1:
					people = append(people, ann.admit(ann.member(fmt.Sprint("inc", random.IntN(2)), name), shop))
				case 2:
					ann.send("DELETE /v1/members/"+u.id, nil)
					ann.send("DELETE W/guests/"+u.id, nil)
				case 3:
					u.send("POST /v1/join-codes/redeem", protocol.Join{Code: call[api.Code](ann, "POST W/join-codes", api.NewCode{}).Secret, Repo: shop})
				case 4:
					u.send("DELETE /v1/keys/"+protocol.SecretID(u.key), nil)
				case 5:
					_, _ = ann.Erase(t.Context(), protocol.Holding{Account: fmt.Sprint("inc", random.IntN(2))}, false) // it may not exist
				case 6:
					notes = append(notes, ann.note(name).ID)
				case 7:
					ann.send("DELETE "+note, nil)
				default:
					ann.send("PATCH "+note, `{"visibility": "private"}`)
				}
			}
		}
		witness := ann.member("acme", "witness").in(shop)
		access := func(w *world) (seen []string) {
			for _, u := range people {
				u.world = w
				seen = append(seen, string(errorCode(t, u.send("GET W", nil))))
			}
			witness.world = w
			return append(seen, each(all[api.Code](witness, "/v1/codes"), func(c api.Code) string { return c.ID })...)
		}
		live()
		earlier, stale := ann.backUp(), ann.copy(t)
		live()
		later, want, shared := ann.backUp(), access(ann.world), witness.texts()
		for name, c := range map[string]struct {
			over *world
			from string
		}{"an earlier backup": {ann.world, earlier}, "a later backup": {stale, later}} {
			c.over.restore(c.from)
			equal(t, fmt.Sprint("access after ", name, " with seed ", seed), access(c.over), want)
			equal(t, "notes that are shared again", slices.DeleteFunc(witness.texts(), func(text string) bool { return slices.Contains(shared, text) }), nil)
			again := carried(c.over.restore(c.from))
			equal(t, fmt.Sprint("access after ", name, " twice, carrying ", again), access(c.over), want)
		}
	}
}

func TestARestoreTakesReposOutOfPipelinesAndNamesTheMovesThatItUndoes(t *testing.T) {
	const web, app = "example.com/acme/web", "example.com/acme/app"
	ann, _ := team(t)
	ann.pipeline("old", shop, web)
	backup := ann.backUp()
	ann.do("DELETE /v1/bindings/pipeline?repo="+shop, nil)
	ann.pipeline("new", app, "example.com/acme/jobs")
	restored := ann.restore(backup)
	equal(t, "the repo's workspace", ann.in(shop).workspace, ann.workspace)
	equal(t, "repos that left", carried(restored)["left_pipelines"], 1)
	mentions(t, strings.Join(restored.Check, "\n"), app+" into the pipeline new is undone")
}

func TestARestoreWithNothingToCarryOverSaysWhatToCheck(t *testing.T) {
	ann, _ := team(t)
	backup := ann.backUp()
	stranger, _ := team(t) // with the same names
	stranger.do("DELETE /v1/members/bob", nil)
	for want, w := range map[protocol.Replaced]*world{protocol.ReplacedNothing: newWorld(t), protocol.ReplacedOther: stranger.world} {
		restored := w.restore(backup)
		equal(t, "what was replaced", restored.Replaced, want)
		equal(t, "carried over", restored.Carried, nil)
		for _, word := range []string{"removed", "revoked", "Deposits", "private", "erased", "audit log ends at 2026-01-01"} {
			mentions(t, strings.Join(restored.Check, "\n"), word)
		}
		ann.world = w
		equal(t, "members", len(all[api.Member](ann, "/v1/members")), 2)
	}
	stranger.refused(api.Unauthorized, "GET /v1/me", nil)
}

func TestARestoreReadsWhatItCanOfADamagedDatabase(t *testing.T) {
	const pageSize = 4096
	for table, want := range map[string]struct {
		replaced protocol.Replaced
		advice   string
	}{"search_postings": {protocol.ReplacedSame, ""}, "items": {protocol.ReplacedSame, "private"}, "keys": {protocol.ReplacedNothing, "revoked"}, "": {protocol.ReplacedNothing, "revoked"}} {
		w := openWorld(t, dbtest.SQLite(t))
		ann, bob := w.member("acme", "ann").in(shop), w.member("acme", "bob")
		ann.note("kept")
		backup := w.backUp()
		ann.do("DELETE /v1/members/bob", nil)
		path, page := w.backUp(), 1
		db := (&world{t: t, db: path}).sql()
		_ = db.QueryRow(`SELECT rootpage FROM sqlite_schema WHERE name = ?`, table).Scan(&page) // or else the header's
		_ = db.Close()
		data := must(os.ReadFile(path))(t)
		clear(data[(page-1)*pageSize:][:pageSize])
		must(0, os.WriteFile(path, data, 0o600))(t)

		if _, err := gateway.Restore(t.Context(), backup, path, false); err == nil {
			t.Fatalf("with %q damaged, it was replaced unasked", table)
		}
		restored := must(gateway.Restore(t.Context(), backup, path, true))(t)
		equal(t, "what was replaced, with damage to "+table, restored.Replaced, want.replaced)
		equal(t, "whether there is advice", len(restored.Check) > 0, want.advice != "")
		mentions(t, strings.Join(restored.Check, "\n"), want.advice)
		equal(t, "the damaged file is kept", bytes.Equal(must(os.ReadFile(restored.SetAside))(t), data), true)
		ann.world = openWorld(t, path)
		bob.world = ann.world
		equal(t, "notes", ann.texts(), []string{"kept"})
		equal(t, "bob is out", bob.send("GET /v1/me", nil).Code == http.StatusUnauthorized, want.replaced == protocol.ReplacedSame)
	}
}

func TestABackupOfTheFirstSchemaRestoresAndIsLeftAsItIs(t *testing.T) {
	backup, w := unpackFixture(t), newWorld(t)
	before := must(os.ReadFile(backup))(t)
	w.restore(backup)
	ann := w.member("acme", "ann").in("example.com/acme/old")
	ann.do("DELETE /v1/members/member%20of%20acme", nil)
	equal(t, "removed members", carried(w.restore(backup))["removed_members"], 1)
	equal(t, "search", ann.found("second")[0], "second of acme")
	equal(t, "the backup is the same", bytes.Equal(must(os.ReadFile(backup))(t), before), true)
}
