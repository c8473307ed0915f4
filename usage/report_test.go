package usage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/usage"
)

func TestOwnTotalsCountOnceAcrossResumesAndForks(t *testing.T) {
	start := friday.Add(-time.Hour)
	// The parent made two responses and a compaction of 1000, which has no row.
	parent := []string{opus("p1", 1), opus("p2", 2), costState(start, 10, 3, 1003)}
	type sessions map[string][]string
	for name, c := range map[string]struct {
		sessions sessions
		want     int64
	}{
		"resumed and still running": {sessions{"a": append(parent, opus("p3", 4))}, 1007},
		"resumed and compacted":     {sessions{"a": append(parent, opus("p3", 4), costState(start, 20, 5, 3007))}, 3007},
		"resumed with a new count":  {sessions{"a": append(parent, opus("p3", 4), costState(friday, 5, 2, 2004))}, 3007},
		"fork":                      {sessions{"a": parent, "b": {parent[0], parent[1], opus("f", 4), costState(start, 20, 4, 1007)}}, 1007},
		"fork of compacted history": {sessions{"a": parent, "b": {opus("f", 4), costState(start, 20, 5, 3007)}}, 3007},
		"fork of an unknown parent": {sessions{"b": {parent[1], opus("f", 4), costState(start, 20, 4, 1007)}}, 1007},
		"parent goes on after a fork": {sessions{
			"a": append(parent, opus("p3", 8), costState(start, 15, 4, 1011)),
			"b": {parent[0], parent[1], opus("f", 4), costState(start, 20, 5, 3007)},
		}, 3015},
		"two forks": {sessions{
			"a": parent,
			"b": {parent[1], opus("f1", 4), costState(start, 20, 4, 1007)},
			"c": {parent[1], opus("f2", 8), costState(start, 30, 5, 3011)},
		}, 3015},
		"fork of a running parent": {sessions{
			"a": {response("p1", "opus", 1, start)},
			"b": {response("p1", "opus", 1, start), opus("f", 4), costState(friday, 5, 2, 2004)},
		}, 2005},
	} {
		for _, order := range []string{"abc", "cba"} {
			t.Run(name+"/"+order, func(t *testing.T) {
				m := newMachine(t)
				for id := range strings.SplitSeq(order, "") {
					m.render(id, c.sessions[id]...)
				}
				m.wantOutput(output{"opus": c.want})
			})
		}
	}
}

func TestSubagentAfterAResumeIsNotTakenForACompaction(t *testing.T) {
	m := newMachine(t)
	m.write(filepath.Join(m.home, "s.jsonl.1"), opus("early", 2))
	m.write(filepath.Join(m.home, "s.jsonl.2"), response("late", "opus", 8, friday.Add(time.Hour)))
	m.render("s", opus("m1", 1), costState(friday, 10, 3, 1003), response("m2", "opus", 4, friday.Add(time.Minute)))
	m.wantOutput(output{"opus": 1015})
}

func TestSessionFallsWholeIntoTheWindowOfItsLastResponse(t *testing.T) {
	m := newMachine(t)
	sunday, monday := friday.Add(-5*day), friday.Add(-4*day)
	m.render("old", response("o", "opus", 1, sunday))
	m.render("week", response("w", "opus", 10, monday))
	m.render("long", response("l1", "opus", 100, sunday), opus("l2", 100))
	m.render("fork", response("o", "opus", 1, sunday), opus("f", 1000))
	r := m.report()
	m.equal([]int64{1200, 1210, 1211}, []int64{r.Models[0].Today, r.Models[0].Week, r.Models[0].AllTime})
	m.equal([]int{2, 3, 4}, []int{r.SessionsToday, r.SessionsWeek, r.Ledgers})
	m.equal(sunday, r.Oldest)
	if r.Bytes < 400 {
		t.Errorf("four ledgers have %d bytes", r.Bytes)
	}

	r, err := m.Report(friday.In(time.FixedZone("east", 13*3600)), nil)
	m.must(err)
	m.equal(int64(1211), r.Models[0].Week) // noon on Sunday was Monday there
}

func TestSavingsGoToTheModelInUse(t *testing.T) {
	m := newMachine(t)
	m.write(filepath.Join(m.home, "s.jsonl.1"), response("sub", "haiku", 1, friday.Add(2*time.Hour)))
	m.render("s", opus("m1", 96), response("m2", "sonnet", 50, friday.Add(time.Hour)))
	m.must(m.Record(usage.Session{ID: "new", Model: "fable[1m]"}))
	r := m.report(
		usage.Saving{Session: "s", Tokens: 4, Time: friday.Add(-time.Second)},
		usage.Saving{Session: "s", Tokens: 20, Time: friday.Add(time.Minute)},
		usage.Saving{Session: "s", Tokens: 30, Time: friday.Add(day)},
		usage.Saving{Session: "s", Tokens: -9},
		usage.Saving{Session: "new", Tokens: 7},
		usage.Saving{Session: "another machine", Tokens: 1000},
	)
	got := map[string][2]float64{}
	for _, row := range r.Models {
		got[row.Model] = [2]float64{float64(row.Saved), row.SavedPercent}
	}
	m.equal(map[string][2]float64{"opus": {4, 4}, "sonnet": {50, 50}, "haiku": {}, "fable": {7, 0}}, got)
	m.equal(int64(1000), r.SavedElsewhere)
}

func TestDamagedLedgerIsNamedUntilItsSessionRunsAgain(t *testing.T) {
	for _, content := range []string{"", `{"version":1,"sess`, "{}", "null", `{"version":1}`} {
		m := newMachine(t)
		m.render("good", opus("g", 1))
		m.render("bad", opus("b", 2))
		path := filepath.Join(m.dir, "bad.json")
		m.must(os.WriteFile(path, []byte(content), 0o600))
		m.must(m.CatchUp())
		m.wantOutput(output{"opus": 1})
		if damaged := m.report().Damaged; len(damaged) != 1 || damaged[0].Path != path {
			t.Errorf("%q: damaged = %v", content, damaged)
		}
		m.render("bad")
		m.wantOutput(output{"opus": 3})
	}
}

func TestNewerLedgerIsLeftAlone(t *testing.T) {
	m := newMachine(t)
	m.write(filepath.Join(m.dir, "s.json"), `{"version":2,"session":{}}`)
	if err := m.Update(m.session("s")); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("Update = %v", err)
	}
	_, err := m.Prune(time.Now().Add(9*day), day)
	m.must(err)
	m.equal(1, len(m.report().Damaged))
}

func TestEmptyReportWritesNothing(t *testing.T) {
	m := newMachine(t)
	m.must(m.CatchUp())
	m.equal(usage.Report{Models: []usage.Model{}, Spending: map[string]usage.Spending{}}, m.report())
	if _, err := os.Stat(m.dir); err == nil {
		t.Error("the folder was made")
	}
}

func TestPruneDeletesOnlyIdleLedgersForGood(t *testing.T) {
	m, now := newMachine(t), time.Now()
	old := now.Add(-40 * day)
	m.render("idle", response("i", "opus", 1, old))
	m.render("active", response("a", "opus", 10, now))
	m.render("headless", response("h1", "opus", 100, old))
	m.write(m.session("headless").Transcript, response("h2", "opus", 100, now))
	found := m.session("found on disk")
	m.render(found.ID, response("f", "opus", 5, old))
	m.must(os.Chtimes(found.Transcript, old, old))

	deleted, err := m.Prune(now, 30*day)
	m.must(err)
	m.equal(2, deleted)
	m.must(m.CatchUp(found))
	m.wantOutput(output{"opus": 210})
	if _, err := m.Prune(now, 0); err == nil {
		t.Error("pruned with no idle time")
	}
}

func TestPruneDaily(t *testing.T) {
	m, now := newMachine(t), time.Now()
	for _, step := range []struct {
		after, idle time.Duration
		want        int
	}{{0, 0, 0}, {0, day, 1}, {time.Hour, day, 0}, {25 * time.Hour, day, 1}} {
		m.render("s", response("m", "opus", 1, now.Add(-9*day)))
		deleted, err := m.PruneDaily(now.Add(step.after), step.idle)
		m.must(err)
		m.equal(step.want, deleted)
	}
}
