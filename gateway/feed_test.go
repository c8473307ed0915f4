package gateway_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// replica follows the feed as a client does.
type replica struct {
	items map[string]workspace.Item
	seq   int64
	epoch string
}

// step takes one small page, and reports whether there are more.
func (r *replica) step(u user) bool {
	page := call[protocol.Changes](u, fmt.Sprintf("GET W/changes?limit=3&after=%d&epoch=%s", r.seq, r.epoch), nil)
	if page.Epoch != r.epoch {
		r.items = map[string]workspace.Item{}
	}
	for _, change := range page.Changes {
		if delete(r.items, change.ID); change.Item != nil {
			r.items[change.ID] = *change.Item
		}
	}
	r.seq, r.epoch = page.Seq, page.Epoch
	return page.More
}

func (r *replica) catchUp(u user) {
	u.t.Helper()
	for more := true; more; {
		more = r.step(u)
	}
	want := map[string]workspace.Item{}
	for _, it := range all[workspace.Item](u, "W/items") {
		want[it.ID] = it
	}
	equal(u.t, "copy", r.items, want)
}

func TestACopyThatFollowsTheFeedMatchesTheList(t *testing.T) {
	ann, bob := team(t)
	users, replicas := []user{ann, bob}, []replica{{}, {}}
	random := rand.New(rand.NewPCG(1, 2))
	visibility := func() workspace.Visibility {
		return []workspace.Visibility{workspace.Shared, workspace.Private}[random.IntN(2)]
	}
	ids := []string{ann.note("first").ID}
	for step := range 400 {
		who := random.IntN(2)
		u, id := users[who], ids[random.IntN(len(ids))]
		switch random.IntN(7) { // refusals are part of the test
		case 0, 1:
			ids = append(ids, u.note(fmt.Sprint("note ", step), func(it *workspace.Item) {
				it.Visibility, it.Time = visibility(), time.Unix(random.Int64N(2e9), 0).UTC()
			}).ID)
		case 2:
			u.send("PATCH W/items/"+id, api.ItemPatch{Text: new(fmt.Sprint("edit ", step))})
		case 3:
			u.send("PATCH W/items/"+id, api.ItemPatch{Visibility: new(visibility())})
		case 4:
			u.send("DELETE W/items/"+id, nil)
		case 5:
			u.report(fmt.Sprint(step), int64(step), "", protocol.Verdict{ID: id, Revision: 1, Holds: step%2 == 0})
		default:
			replicas[who].step(u)
		}
		if step%50 == 49 {
			replicas[who].catchUp(u)
		}
	}
}

func TestACopyStartsAgainUnderAnotherEpoch(t *testing.T) {
	ann, bob := team(t)
	ann.note("ann's", private)
	backup := ann.copy(t)
	ann.note("shared")
	var r replica
	r.catchUp(ann)
	r.catchUp(bob)
	r.catchUp(ann.in(dev))
	r.catchUp(ann)
	ann.world = backup
	r.catchUp(ann)
}

// putBack returns a gateway on the database as it is now. Unlike a restore, that
// leaves no sign in it.
func (w *world) putBack(t *testing.T) *world {
	var identity string
	if err := w.sql().QueryRow(`SELECT id FROM identity`).Scan(&identity); err != nil {
		t.Fatal(err)
	}
	earlier := w.copy(t)
	must(earlier.sql().Exec(`UPDATE identity SET id = $1`, identity))(t)
	return earlier
}

func TestACopyNoticesEveryHistoryButItsOwn(t *testing.T) {
	for _, since := range []int{0, 2, 3, 4, 12} {
		ann, bob := team(t)
		edited := ann.note("kept").ID
		var r, early replica
		early.catchUp(ann)
		epoch := early.epoch
		for round := range 2 {
			earlier := ann.putBack(t)
			ann.write(notes(100*round, 3)...)
			r.catchUp(ann)
			ann.world, bob.world = earlier, earlier
			for i := range since {
				bob.note(fmt.Sprint("bob's ", round, i))
			}
			r.catchUp(ann)
			followed := r.epoch
			bob.patch(edited, api.ItemPatch{Done: new(round == 0)})
			r.catchUp(ann)
			equal(t, "the epoch after the fork", r.epoch, followed)
		}
		early.catchUp(ann)
		equal(t, "the epoch of a copy from before the forks", early.epoch, epoch)
	}
}

func (u user) report(commit string, day int64, follows string, verdicts ...protocol.Verdict) string {
	u.t.Helper()
	head := protocol.ReportHead{Commit: commit, CommitTime: time.Unix(day*86400, 0)}
	return call[protocol.ReportHead](u, "POST W/reports", protocol.Report{ReportHead: head, Follows: follows, Verdicts: verdicts}).Commit
}

func TestAnOlderCommitNeverOverwritesANewerReport(t *testing.T) {
	ann, bob := team(t)
	id := ann.note("totals", provenBy("a.ts")).ID
	holds, fails := protocol.Verdict{ID: id, Revision: 1, Holds: true}, protocol.Verdict{ID: id, Revision: 1, Reason: "changed"}
	equal(t, "before any", call[protocol.ReportHead](ann, "GET W/reports/latest", nil), protocol.ReportHead{})
	for _, step := range []struct {
		commit, follows string
		day             int64
		verdict         protocol.Verdict
		head            string
		want            workspace.Report
	}{
		{"b", "", 2, fails, "b", workspace.Report{Commit: "b", Reason: "changed"}},
		{"a", "", 1, holds, "b", workspace.Report{Commit: "b", Reason: "changed"}},
		{"c", "", 3, holds, "c", workspace.Report{Holds: true, Commit: "c", HeldAt: "c"}},
		{"d", "", 4, holds, "d", workspace.Report{Holds: true, Commit: "c", HeldAt: "c"}},
		{"e", "d", 1, fails, "e", workspace.Report{Commit: "e", Reason: "changed", HeldAt: "c"}}, // a slow clock
	} {
		equal(t, "head", bob.report(step.commit, step.day, step.follows, step.verdict), step.head)
		got := ann.get(id)
		equal(t, "after "+step.commit, []any{*got.Report, got.Revision}, []any{step.want, 1})
	}
	equal(t, "new pins", ann.patch(id, api.ItemPatch{Proof: proof("b.ts")}).Report, nil)
	bob.report("e", 1, "", holds)
	equal(t, "a verdict on an earlier revision", ann.get(id).Report, nil)
}

func TestAReportWithAnAgeMustNameTheOneThatItReplaces(t *testing.T) {
	ann, _ := team(t)
	send := func(commit, replaces string, day int64) protocol.ReportHead {
		head := protocol.ReportHead{Commit: commit, CommitTime: time.Unix(day*86400, 0), Age: time.Minute.Milliseconds()}
		return call[protocol.ReportHead](ann, "POST W/reports", protocol.Report{ReportHead: head, Replaces: replaces})
	}
	send("b", "", 2)
	equal(t, "after one that lost a race", send("c", "a", 3).Commit, "b")
	equal(t, "after an older commit", send("a", "b", 1).Commit, "a")
	ann.wait(time.Hour)
	head := call[protocol.ReportHead](ann, "GET W/reports/latest", nil)
	equal(t, "an hour on", []any{head.Age / time.Minute.Milliseconds(), head.Forced}, []any{int64(61), true})
	ann.wait(-2 * time.Hour)
	equal(t, "it counts as old once the clock is put back", call[protocol.ReportHead](ann, "GET W/reports/latest", nil).Age > head.Age, true)
}

func TestARepoReportsOnlyOnItsOwnItems(t *testing.T) {
	ann, _ := team(t)
	ann.pipeline("product", dev, prod)
	id := ann.in(dev).note("totals", provenBy("a.ts")).ID
	ann.in(prod).report("p", 1, "", protocol.Verdict{ID: id, Revision: 1})
	equal(t, "report", ann.in(dev).get(id).Report, nil)
	equal(t, "head", call[protocol.ReportHead](ann.in(dev), "GET W/reports/latest", nil).Commit, "")
}
