package usage_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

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
	return machine{t, usage.In(dir, map[string]usage.Source{"plain": plain{}}), dir, home}
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) session(id string) usage.Session {
	return usage.Session{ID: id, Transcript: filepath.Join(m.home, id+".jsonl"), Harness: "plain"}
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

// plain is a Source whose transcripts are entries, one a line.
type plain struct{}

func (plain) Replays() bool                         { return false }
func (plain) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

func (plain) Subagents(transcript string) []string {
	paths, _ := filepath.Glob(transcript + ".*")
	return paths
}

func (p plain) Read(path string, c *usage.Cursor, _ int64, emit func(usage.Entry)) (int64, error) {
	info, err := p.Stat(path)
	if err != nil {
		return 0, err
	}
	data, err := os.ReadFile(path)
	data = data[c.Offset:]
	for line := range bytes.Lines(data) {
		var entry usage.Entry
		err = errors.Join(err, json.Unmarshal(line, &entry))
		emit(entry)
	}
	c.Offset, c.Size, c.Modified = info.Size(), info.Size(), info.ModTime().UnixNano()
	return int64(len(data)), err
}

func response(id, model string, out int, at time.Time) string {
	return fmt.Sprintf(`{"id":%q,"mark":"m","model":%q,"at":%d,"input":10,"output":%d}`+"\n", id, model, at.UnixMilli(), out)
}

func opus(id string, out int) string { return response(id, "opus", out, friday) }

// costState is the totals after so many calls to opus, counted from start.
func costState(start time.Time, elapsed, calls, out int) string {
	totals := fmt.Sprintf(`{"start":%d,"elapsed":%d,"models":{"opus":{"input":%d,"output":%d}}}`, start.UnixMilli(), elapsed, 10*calls, out)
	return fmt.Sprintf(`{"id":%q,"mark":"totals","totals":%[1]s}`+"\n", totals)
}
