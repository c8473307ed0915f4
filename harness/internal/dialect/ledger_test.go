package dialect_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/memo/memo/usage"
)

func TestCapturedSessionEndsEqualToClaudeCodesTotals(t *testing.T) {
	m := newMachine(t)
	m.must(os.CopyFS(m.home, os.DirFS("testdata/claude")))
	s := m.session("00000000-0000-4000-8000-000000000001")
	data, err := os.ReadFile(s.Transcript)
	m.must(err)
	exit := strings.Index(string(data), `{"type":"cost-state"`)
	m.must(os.Truncate(s.Transcript, int64(exit)))
	m.must(m.Update(s))
	m.wantOutput(output{"claude-opus-5-5": 470, "claude-haiku-5-5": 190, "claude-sonnet-5-5": 270})

	m.write(s.Transcript, string(data[exit:]))
	m.must(m.CatchUp())
	m.equal([]usage.Model{
		{Model: "claude-sonnet-5-5", Today: 540, Week: 540, AllTime: 540, Input: 4054, CacheRead: 20000, CacheWrite: 800},
		{Model: "claude-opus-5-5", Today: 470, Week: 470, AllTime: 470, Input: 9047, CacheRead: 45000, CacheWrite: 1800},
		{Model: "claude-haiku-5-5", Today: 190, Week: 190, AllTime: 190, Input: 2019, CacheRead: 10000, CacheWrite: 400},
	}, m.report().Models)
}

func TestAnyCutOfTheBytesGivesTheSameTotals(t *testing.T) {
	for seed := range uint64(10) {
		m, random := newMachine(t), rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		highest := map[int]int{}
		for range 400 {
			id, out := random.IntN(150), 1+random.IntN(500)
			highest[id] = max(highest[id], out)
			text.WriteString(opus(fmt.Sprint("m", id), out))
		}
		for rest := text.String(); rest != ""; {
			n := min(len(rest), 1+random.IntN(5000))
			m.render("s", rest[:n])
			rest = rest[n:]
		}
		var want int64
		for _, out := range highest {
			want += int64(out)
		}
		m.wantOutput(output{"opus": want})
	}
}

func TestOddLinesCostOnlyThemselves(t *testing.T) {
	row := opus("m1", 7)
	for name, text := range map[string]string{
		"no final newline":     strings.TrimSpace(row),
		"BOM and CRLF":         "\ufeff" + strings.TrimSpace(row) + "\r\n",
		"spaces":               strings.NewReplacer(`":`, `": `, `,"`, `, "`).Replace(row),
		"torn line":            opus("m0", 100)[:150] + "\n" + row,
		"garbage":              "\x00\xff tokens\"\n\n[1]\n" + row,
		"negative count":       strings.ReplaceAll(opus("m0", -5), ":10,", ":-1,") + row,
		"usage quoted by tool": `{"type":"user","toolUseResult":` + strings.TrimSpace(opus("m0", 100)) + "}\n" + row,
		"synthetic error":      strings.ReplaceAll(response("e", "<synthetic>", 0, friday), ":10,", ":0,") + row,
		"long response":        strings.Replace(row, "private", strings.Repeat("x", 7<<20), 1),
		"overlong line":        strings.Repeat("[", 33<<20) + "\n" + row,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.render("s", text)
			m.render("s")
			m.wantOutput(output{"opus": 7})
		})
	}
}

func TestRewrittenTranscriptAddsOnlyWhatIsNew(t *testing.T) {
	for name, rows := range map[string][]string{
		"shorter":   {opus("m3", 4)},
		"same size": {opus("m2", 2), opus("m3", 4)},
		"longer":    {opus("m3", 4), opus("m1", 1), opus("m2", 2)},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			path := m.session("s").Transcript
			m.write(path, opus("m1", 1), opus("m2", 2))
			m.must(os.Chtimes(path, friday, friday.Add(-day)))
			m.render("s")
			m.must(os.Remove(path))
			m.render("s", rows...)
			m.wantOutput(output{"opus": 7})
		})
	}
}

func TestUpdateReadsOnlyNewBytesAndOnlySoMany(t *testing.T) {
	m := newMachine(t)
	filler := strings.Repeat(strings.Repeat("x", 1023)+"\n", 2<<10)
	m.render("s", filler, opus("m1", 1), filler, opus("m2", 2))
	m.wantOutput(output{"opus": 1})

	file, err := os.OpenFile(m.session("s").Transcript, os.O_WRONLY, 0)
	m.must(err)
	_, err = file.WriteAt([]byte(opus("behind the cursor", 100)), 1<<20)
	m.must(err)
	m.must(file.Close())
	m.render("s")
	m.wantOutput(output{"opus": 3})
}

func TestTenUpdatesAtOnceLoseAndRepeatNothing(t *testing.T) {
	m := newMachine(t)
	var renders sync.WaitGroup
	for n := range 10 {
		renders.Go(func() {
			for i := range 30 {
				m.render("s", opus(fmt.Sprint(n, "-", i), 1))
			}
		})
	}
	renders.Wait()
	m.render("s")
	m.wantOutput(output{"opus": 300})
}

func manyResponses() (rows []string) {
	for i := range 100 {
		rows = append(rows, opus(fmt.Sprint("m", i), 1))
	}
	return rows
}

func TestLedgersArePrivateAndHoldNoText(t *testing.T) {
	m := newMachine(t)
	s := m.session("s")
	s.ID = "../../Escape"
	m.write(s.Transcript, manyResponses()...)
	m.must(m.Update(s))
	m.wantOutput(output{"opus": 100})
	m.must(filepath.WalkDir(m.dir, func(path string, file fs.DirEntry, err error) error {
		m.must(err)
		info, err := file.Info()
		m.must(err)
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %s", path, info.Mode())
		}
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "private words") {
			t.Errorf("%s holds transcript text", path)
		}
		return nil
	}))
}

func TestBadSessionsAreRefused(t *testing.T) {
	m := newMachine(t)
	for want, s := range map[string]usage.Session{"no id": {}, "not a regular file": {ID: "s", Transcript: m.home, Harness: "claude"}} {
		if err := m.Update(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCodexRollouts(t *testing.T) {
	data, err := os.ReadFile("testdata/codex-rollout.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.SplitAfter(string(data), "\n")
	turn := func(model string) string {
		return `{"type":"turn_context","payload":{"turn_id":"` + model + `","model":"` + model + `"}}` + "\n"
	}
	for name, rollout := range map[string][]string{
		"records and events":    slices.Concat([]string{turn("a")}, rows[:4], []string{turn("b")}, rows[4:]),
		"events only, repeated": {turn("a"), rows[1], rows[3], turn("b"), rows[3], rows[5]},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			const file = "rollout-2026-12-25T10-33-10-abc.jsonl"
			path := filepath.Join(m.home, "sessions/2026/12/25", file)
			m.must(m.Record(usage.Session{ID: "abc", Transcript: path, Harness: "codex"}))
			for _, row := range rollout {
				m.write(path, row)
				m.must(m.CatchUp(m.rollouts()...))
			}
			m.write(filepath.Join(m.home, "archived_sessions/rollout-2026-12-25T11-00-00-fork.jsonl"), rollout...)
			m.must(m.CatchUp(m.rollouts()...))
			m.wantOutput(output{"a": 30, "b": 30})
			m.equal(2, m.report().Ledgers)
		})
	}
}

func TestModelIsKnownBeforeTheFirstResponse(t *testing.T) {
	m := newMachine(t)
	m.equal("", m.Model("s"))
	m.must(m.Record(m.session("s")))
	m.write(m.session("s").Transcript, `{"attachment":{"type":"model","identity":{"modelId":"sonnet[1m]"}},"type":"attachment"}`+"\n")
	m.equal("sonnet", m.Model("s"))
	m.write(m.session("s").Transcript, opus("m1", 10))
	m.equal("opus", m.Model("s"))
}
