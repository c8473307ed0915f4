package dialect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/usage"
)

// friday is the time of most reports, and of most rows.
var friday = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

const day = 24 * time.Hour

type machine struct {
	testing.TB
	usage.Ledgers
	dir, home string
}

func newMachine(t testing.TB) machine {
	home := t.TempDir()
	dir := filepath.Join(home, "harness-usage")
	return machine{t, usage.In(dir, dialect.Sources()), dir, home}
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) session(id string) usage.Session {
	return usage.Session{ID: id, Transcript: filepath.Join(m.home, id+".jsonl"), Harness: "claude"}
}

func (m machine) rollouts() []usage.Session {
	return dialect.FindSessions(func(name string) string { return map[string]string{"CODEX_HOME": m.home}[name] })
}

func (m machine) write(path string, rows ...string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	m.must(err)
	_, err = file.WriteString(strings.Join(rows, ""))
	m.must(err)
	m.must(file.Close())
}

// render appends rows to a session's transcript and updates its ledger.
func (m machine) render(id string, rows ...string) {
	m.Helper()
	m.write(m.session(id).Transcript, rows...)
	m.must(m.Update(m.session(id)))
}

func (m machine) report(savings ...usage.Saving) usage.Report {
	m.Helper()
	r, err := m.Report(friday, savings)
	m.must(err)
	return r
}

type output map[string]int64

func (m machine) wantOutput(want output) {
	m.Helper()
	got := output{}
	for _, row := range m.report().Models {
		got[row.Model] = row.AllTime
	}
	m.equal(want, got)
}

func (m machine) equal(want, got any) {
	m.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		m.Errorf("(-want +got):\n%s", diff)
	}
}

func response(id, model string, out int, at time.Time) string {
	return fmt.Sprintf(`{"message":{"id":%q,"model":%q,"content":[{"type":"text","text":"private words"}],"usage":{"input_tokens":10,"output_tokens":%d}},"type":"assistant","timestamp":%q}`+"\n",
		id, model, out, at.Format(time.RFC3339Nano))
}

func opus(id string, out int) string { return response(id, "opus", out, friday) }
