package usage_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"github.com/memo/memo/usage"
)

func manyResponses() (rows []string) {
	for i := range 100 {
		rows = append(rows, opus(fmt.Sprint("m", i), 1))
	}
	return rows
}

func TestResponseCountsOnceAcrossRowsAndSessions(t *testing.T) {
	m := newMachine(t)
	for _, id := range []string{"first", "resumed"} {
		for _, out := range []int{3, 3, 159} {
			m.render(id, opus("m1", out))
		}
	}
	m.equal([]usage.Model{{Model: "opus", Today: 159, Week: 159, AllTime: 159, Input: 10}}, m.report().Models)
}

func TestUpdateLeavesABusyLedgerAlone(t *testing.T) {
	m := newMachine(t)
	m.render("s", opus("m1", 1))
	lock := flock.New(filepath.Join(m.dir, ".locks", "s"))
	m.must(lock.Lock())
	m.render("s", opus("m2", 2))
	m.wantOutput(output{"opus": 1})
	m.must(lock.Close())
	m.render("s")
	m.wantOutput(output{"opus": 3})
}

func TestAnyFileIsSafeToDelete(t *testing.T) {
	for _, name := range []string{"", "s.json", "parts", ".locks"} {
		m := newMachine(t)
		m.render("s", manyResponses()...)
		m.must(os.RemoveAll(filepath.Join(m.dir, name)))
		m.render("s", opus("last", 1))
		m.must(m.CatchUp())
		m.wantOutput(output{"opus": 101})
	}
}

func TestRecordedSessionIsCaughtUpAndOutlivesItsTranscript(t *testing.T) {
	m := newMachine(t)
	s := m.session("headless")
	m.must(m.Record(s))
	m.must(m.CatchUp())
	m.write(s.Transcript, opus("m1", 5))
	m.must(m.CatchUp())
	m.must(os.Remove(s.Transcript))
	m.must(m.CatchUp())
	m.wantOutput(output{"opus": 5})
}

func TestTheModelIsAwaitedWhileTheTranscriptIsLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, start := newMachine(t), time.Now()
		m.AwaitModel("unrecorded")
		m.equal(time.Duration(0), time.Since(start))

		m.must(m.Record(m.session("late")))
		time.AfterFunc(510*time.Millisecond, func() { m.write(m.session("late").Transcript, opus("m1", 5)) })
		m.AwaitModel("late")
		m.equal("opus", m.Model("late"))

		m.must(m.Record(m.session("never")))
		m.AwaitModel("never")
		m.equal("", m.Model("never"))
	})
}

func TestNothingLinkedCanReachTheNetwork(t *testing.T) {
	const module = "github.com/memo/memo/"
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), module+"usage") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for pkg := range strings.FieldsSeq(string(out)) {
		own, ours := strings.CutPrefix(pkg, module)
		if slices.Contains(strings.Split(pkg, "/"), "net") || pkg == "os/exec" ||
			ours && !strings.HasPrefix(own, "usage") && !strings.HasPrefix(own, "internal/") {
			t.Errorf("usage depends on %s", pkg)
		}
	}
}
