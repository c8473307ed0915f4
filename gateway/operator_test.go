package gateway_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
)

// must returns a check of a call's error, which then gives its value.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestAMemberWhoLostEveryKeyIsReadmitted(t *testing.T) {
	ann, bob := team(t)
	ann.note("my own", private)
	bob.do("DELETE /v1/keys/ann", nil)
	code := must(ann.Readmit(t.Context(), "acme", api.NewCode{Name: "Ann"}))(t)
	ann.key = call[api.Me](ann.nobody(), redeem, protocol.Redeem{Code: code.Secret, Name: "someone else"}).Key.Secret
	equal(t, "her items", ann.texts(), []string{"my own"})
	equal(t, "members", each(all[api.Member](ann, "/v1/members"), memberName), []string{"ann", "bob"})

	code = must(ann.Readmit(t.Context(), "acme", api.NewCode{Name: ann.id}))(t)
	bob.do("DELETE /v1/members/ann", nil)
	mentions(t, ann.nobody().refused(api.BadCode, redeem, protocol.Redeem{Code: code.Secret}), "revoked")
	for account, name := range map[string]string{"acme": "ann", "acne": "bob"} {
		if _, err := ann.Readmit(t.Context(), account, api.NewCode{Name: name}); err == nil {
			t.Errorf("%s of %s was readmitted", name, account)
		}
	}
}

func TestTheAuditLogSaysWhoDidWhat(t *testing.T) {
	ann, bob := team(t)
	gus := ann.guest("gus")
	ann.wait(time.Hour)
	since := time.Unix(0, ann.clock.Load())
	ann.do("DELETE /v1/keys/"+call[api.Key](bob, "POST /v1/keys", api.NewKey{Name: "ci"}).ID, nil)
	ann.do("DELETE /v1/codes/"+ann.invite(api.NewCode{}).ID, nil)
	deletion := gus.send("DELETE W/items/"+gus.note("the secret plan").ID, nil)
	gus.refused(api.Forbidden, "POST W/bundles", api.NewBundle{Publish: true})
	ann.do("DELETE /v1/bundles/"+call[api.Bundle](bob, "POST W/bundles", api.NewBundle{Publish: true}).ID, nil)
	ann.do("DELETE W/guests/gus", nil)
	ann.do("POST /v1/pipelines", api.NewPipeline{Name: "tried", Repos: repos(shop), DryRun: true})
	ann.pipeline("product", shop)
	ann.do("DELETE /v1/pipelines/product", nil)
	ann.do("POST /v1/bindings", protocol.Bind{Repo: dev, RenamedFrom: shop})
	ann.do("DELETE /v1/members/bob", nil)

	entries := must(ann.Audit(t.Context(), protocol.AuditQuery{Account: "acme"}))(t)
	equal(t, "the log", each(entries, func(e protocol.AuditEntry) string { return strings.TrimSpace(e.Actor + " " + e.Action) }), []string{
		"invite.created", "ann member.added", "ann repo.bound", "invite.created", "bob member.added", "ann join.created", "gus guest.added",
		"bob key.created", "ann key.revoked", "ann invite.created", "ann invite.revoked", "gus item.deleted", "bob bundle.published", "ann bundle.withdrawn",
		"ann guest.removed", "ann repo.rebound", "ann repo.rebound", "ann pipeline.deleted", "ann repo.renamed", "ann member.removed",
	})
	equal(t, "the deletion's request", entries[11].Request, deletion.Header().Get(protocol.RequestHeader))
	equal(t, "since", must(ann.Audit(t.Context(), protocol.AuditQuery{Since: since}))(t), entries[7:])
	equal(t, "the latest", must(ann.Audit(t.Context(), protocol.AuditQuery{Limit: 2}))(t), entries[18:])
	equal(t, "the deleted text", ann.onDisk("secret plan"), false)
}

// lived gives an account something of every kind, with its name in each text.
func lived(w *world, account string) user {
	u := w.member(account, "member of "+account).in("example.com/" + account + "/old")
	first := u.note("first of "+account, provenBy("a.ts"))
	u.do("POST W/items", protocol.NewItems{Operation: "op", Items: batch(item("second of "+account, edge("depends_on", first.ID))).Items})
	u.note("liked by "+account, preference, private)
	u.sync("c1", map[string]string{"a.ts": "ts/1/" + account})
	u.report("c1", 1, "")
	u.do("POST W/servings", served("session of "+account, first.ID))
	u.do("POST W/bundles", api.NewBundle{Publish: true})
	u.do("POST W/join-codes", api.NewCode{Name: "friend of " + account})
	renamed := "example.com/" + account + "/app"
	u.do("POST /v1/bindings", protocol.Bind{Repo: renamed, RenamedFrom: u.repo})
	return u.in(renamed)
}

func (w *world) export(h protocol.Holding) (kinds []string, text string) {
	w.t.Helper()
	var out bytes.Buffer
	if err := w.Export(w.t.Context(), h, &out); err != nil {
		w.t.Fatal(err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		var record struct{ Kind string }
		if err := json.Unmarshal(line, &record); err != nil {
			w.t.Fatal(err)
		}
		kinds = append(kinds, record.Kind)
	}
	return slices.Compact(kinds), out.String()
}

func TestAnExportHasAllOfOneAccountAndNothingElse(t *testing.T) {
	w := newWorld(t)
	zebra, okapi := lived(w, "zebra"), lived(w, "okapi")
	okapi.admit(zebra, okapi.repo).note("a visitor's note", private)

	kinds, text := w.export(protocol.Holding{Account: "zebra"})
	equal(t, "an account's kinds", kinds, []string{"export", "member", "key", "code", "saving", "audit", "item", "workspace", "bundle", "item"})
	for _, want := range []string{"liked by zebra", "a visitor's note", `"action":"repo renamed"`} {
		mentions(t, text, want)
	}
	if strings.Contains(text, "of okapi") || strings.Contains(text, "memo_") {
		t.Errorf("it has another's data, or a secret:\n%s", text)
	}
	kinds, _ = w.export(protocol.Holding{Workspace: okapi.workspace})
	equal(t, "a workspace's kinds", kinds, []string{"export", "workspace", "guest", "bundle", "item"})
}

func TestErasingAWorkspaceLeavesTheRest(t *testing.T) {
	w := newWorld(t)
	zebra, okapi := lived(w, "zebra"), lived(w, "okapi")
	guest, other := zebra.guest("gus"), zebra.in(dev)
	other.note("kept")
	for _, dryRun := range []bool{true, false} {
		equal(t, "before", w.onDisk("first of zebra"), true)
		equal(t, "erased", must(w.Erase(t.Context(), protocol.Holding{Workspace: zebra.workspace}, dryRun))(t), protocol.Erased{Workspaces: 1, Items: 3})
	}
	for _, text := range []string{"first of zebra", "second of zebra", "liked by zebra", "ts/1/zebra"} {
		equal(t, text+" on disk", w.onDisk(text), false)
	}
	zebra.refused(api.NoWorkspace, "GET W/items", nil)
	guest.refused(api.NotFound, "GET /v1/bindings/current?repo="+zebra.repo, nil)
	equal(t, "the repo starts afresh", zebra.in(zebra.repo).texts(), nil)
	equal(t, "its other workspace", other.found("kept"), []string{"kept"})
	equal(t, "another account's", len(okapi.found("okapi")), 3)
}

func TestErasingAccountsLeavesOnlyTheRecordOfIt(t *testing.T) {
	w := newWorld(t)
	zebra, okapi := lived(w, "zebra"), lived(w, "okapi")
	visitor := okapi.admit(zebra, okapi.repo)
	visitor.note("a visitor's secret", private)
	visitor.note("a visitor's gift")
	visitor.do("POST W/bundles", api.NewBundle{})

	equal(t, "erased", must(w.Erase(t.Context(), protocol.Holding{Account: "zebra"}, false))(t), protocol.Erased{Members: 1, Workspaces: 1, Items: 4})
	zebra.refused(api.Unauthorized, "GET /v1/me", nil)
	equal(t, "the private item on disk", w.onDisk("visitor's secret"), false)
	equal(t, "what the host keeps", okapi.found("visitor"), []string{"a visitor's gift"})

	must(w.Erase(t.Context(), protocol.Holding{Account: "okapi"}, false))(t)
	equal(t, "rows left", rowCounts(w), map[string]int{"identity": 1, "audit": 2})
}

// rowCounts leaves out empty tables.
func rowCounts(w *world) map[string]int {
	w.t.Helper()
	backup := &world{t: w.t, db: dbtest.SQLite(w.t)}
	if err := w.Backup(w.t.Context(), backup.db); err != nil {
		w.t.Fatal(err)
	}
	db, counts := backup.sql(), map[string]int{}
	var tables string
	err := db.QueryRow(`SELECT group_concat(name) FROM sqlite_schema WHERE type = 'table'`).Scan(&tables)
	for table := range strings.SplitSeq(tables, ",") {
		var count int
		if err == nil {
			err = db.QueryRow(`SELECT COUNT(*) FROM ` + table).Scan(&count)
		}
		if count > 0 {
			counts[table] = count
		}
	}
	return must(counts, err)(w.t)
}
