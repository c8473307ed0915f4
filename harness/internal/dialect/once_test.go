package dialect_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/memo/memo/usage"
)

func stamp(seconds int) string {
	return friday.Add(time.Duration(seconds) * time.Second).Format(time.RFC3339)
}

// block is a row of a response, with more fields of the row if there are any.
func block(id, kind string, at, in, out int, more string) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":"u%d","timestamp":%q,%s"message":{"id":%q,"model":"opus","content":[{"type":%q}],"usage":{"input_tokens":%d,"output_tokens":%d}}}`+"\n",
		at, stamp(at), more, id, kind, in, out)
}

func withUsage(id, model, usage string) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"id":%q,"model":%q,"usage":%s}}`+"\n", stamp(0), id, model, usage)
}

const user = `{"type":"user","message":{"content":"go on"}}` + "\n"

func TestARelaysResponsesCountOnceEach(t *testing.T) {
	for _, id := range []string{"relay", "msg_01XXXXXXXXXXXXXXXXXXXXXX"} {
		for name, response := range map[string]func(n int) []string{
			"by Claude Code's reference": func(n int) []string {
				ref := fmt.Sprintf(`"requestRef":"r%d",`, n)
				return []string{block(id, "text", 0, 10, 100, ref), user, block(id, "text", 0, 10, 100, ref)}
			},
			"by the request's id": func(n int) []string {
				return []string{block(id, "text", 0, 10, 100, fmt.Sprintf(`"requestId":"r%d",`, n))}
			},
			"by the prompt's size": func(n int) []string {
				return []string{block(id, "tool_use", 9*n, 10+n, 1, `"requestId":"r",`), user, block(id, "tool_use", 9*n+1, 10+n, 100, `"requestId":"r",`)}
			},
			"by the user's turns": func(n int) []string {
				return []string{user, block(id, "thinking", 9*n, 10, 100, ""), block(id, "tool_use", 9*n+2, 10, 100, ""), user, block(id, "tool_use", 9*n+4, 10, 100, "")}
			},
		} {
			t.Run(id+"/"+name, func(t *testing.T) {
				m, rows := newMachine(t), slices.Concat(response(0), response(1), response(2))
				for _, row := range rows {
					m.render("s", row)
				}
				m.wantOutput(output{"opus": 300})
				m.render("fork", append(rows, response(3)...)...)
				m.render("other", response(4)...)
				m.wantOutput(output{"opus": 500})
			})
		}
	}
}

func TestARowThatRepeatsARelaysIDMuchLaterIsAnotherResponse(t *testing.T) {
	m := newMachine(t)
	m.render("s", block("relay", "text", 0, 10, 100, ""), block("relay", "text", 0, 10, 100, ""), block("relay", "text", 60, 10, 100, ""))
	m.wantOutput(output{"opus": 200})
}

func TestAUniqueIDCountsOnceWhereverItIsReplayed(t *testing.T) {
	const id = "msg_01XXXXXXXXXXXXXXXXXXXXXX"
	m := newMachine(t)
	m.write(filepath.Join(m.home, "s/subagents/agent-aside.jsonl"), block(id, "text", 60, 10, 100, `"requestId":"r2",`))
	m.render("s", block(id, "text", 0, 10, 100, `"requestId":"r1",`))
	m.wantOutput(output{"opus": 100})
}

func TestIterationsCountOnceUnderTheirOwnModels(t *testing.T) {
	step := func(kind, model string, out int) string {
		return fmt.Sprintf(`{"type":%q,"model":%q,"output_tokens":%d}`, kind, model, out)
	}
	for name, c := range map[string]struct {
		top        int
		iterations []string
		want       output
	}{
		"summed at the top":    {30, []string{step("message", "", 10), step("message", "a", 20)}, output{"a": 30}},
		"nowhere else":         {0, []string{step("message", "", 10), step("message", "", 20)}, output{"a": 30}},
		"two pieces of advice": {10, []string{step("advisor_message", "b", 7), step("message", "", 10), step("advisor_message", "b", 7)}, output{"a": 10, "b": 14}},
		"its own advisor":      {10, []string{step("message", "", 10), step("advisor_message", "a", 10)}, output{"a": 20}},
		"compaction":           {10, []string{step("compaction", "", 5), step("message", "", 10)}, output{"a": 15}},
		"fallback":             {10, []string{step("message", "b", 3), step("fallback_message", "a", 10)}, output{"a": 10, "b": 3}},
		"renamed by a relay":   {10, []string{step("message", "b", 10)}, output{"a": 10}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			row := withUsage("m1", "a", fmt.Sprintf(`{"output_tokens":%d,"iterations":[%s]}`, c.top, strings.Join(c.iterations, ", ")))
			m.render("s", row, row)
			m.render("fork", row)
			m.wantOutput(c.want)
			m.equal("a", m.Model("s"))
		})
	}
}

// A thread is a Codex rollout in the making.
type thread struct {
	id, parent string
	start      int
	outputs    []int // of its responses, the inherited ones first
	inherited  int
}

func (th thread) fork(id string, start int) thread {
	return thread{id, th.id, start, slices.Clone(th.outputs), len(th.outputs)}
}

func (th thread) rollout() string {
	text := fmt.Sprintf(`{"timestamp":%q,"type":"session_meta","payload":{"id":%q,"forked_from_id":%q}}`+"\n", stamp(th.start), th.id, th.parent) +
		fmt.Sprintf(`{"timestamp":%q,"type":"turn_context","payload":{"model":"gpt"}}`+"\n", stamp(th.start))
	total := 0
	for i, out := range th.outputs {
		total += out
		text += fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"output_tokens":%d},"last_token_usage":{"output_tokens":%d}}}}`+"\n",
			stamp(th.start+10*max(0, i+1-th.inherited)), total, out)
	}
	return text
}

func (m machine) rolloutPath(id string) string {
	return filepath.Join(m.home, "sessions", "rollout-2026-12-25T12-00-00-"+id+".jsonl")
}

func pack(t *testing.T, text string) string {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoder.EncodeAll([]byte(text), nil))
}

func TestAnyFamilyOfCodexThreadsCountsEachResponseOnce(t *testing.T) {
	for seed := range uint64(30) {
		m, random := newMachine(t), rand.New(rand.NewPCG(seed, 0))
		threads, want := []thread{{id: "root", outputs: []int{100, 200}}}, int64(300)
		for i := range 6 {
			child := threads[random.IntN(len(threads))].fork(fmt.Sprint(random.IntN(10), "-", i), 100*(i+1))
			for range random.IntN(3) {
				child.outputs, want = append(child.outputs, 50), want+50 // so that siblings do work of the same size
			}
			threads = append(threads, child)
		}
		for _, th := range threads[random.IntN(2):] { // the root may be gone
			if random.IntN(2) == 0 {
				m.write(m.rolloutPath(th.id), th.rollout())
			} else {
				m.write(m.rolloutPath(th.id)+".zst", pack(t, th.rollout()))
			}
		}
		m.must(m.CatchUp(m.rollouts()...))
		m.wantOutput(output{"gpt": want})
	}
}

func TestAReplayedResponseFallsOnTheDayThatItWasMade(t *testing.T) {
	m := newMachine(t)
	parent := thread{id: "z", start: -30 * 86400, outputs: []int{100, 200}}
	fork := parent.fork("a", 0)
	fork.outputs = append(fork.outputs, 50)
	m.write(m.rolloutPath("z"), parent.rollout())
	m.write(m.rolloutPath("a"), fork.rollout())
	m.must(m.CatchUp(m.rollouts()...))
	m.equal([]usage.Model{{Model: "gpt", Today: 50, Week: 50, AllTime: 350}}, m.report().Models)
}

func TestARolloutCountsOnceAsItIsPackedAndUnpacked(t *testing.T) {
	m, th := newMachine(t), thread{id: "s", outputs: []int{1}}
	plain := m.rolloutPath("s")
	forms := []string{"", ".zst"}
	for i := range 4 {
		form, other := forms[i%2], forms[1-i%2]
		th.outputs = append(th.outputs, 10)
		text := th.rollout()
		if form != "" {
			text = pack(t, text)
		}
		m.write(plain+form, text)
		m.must(m.CatchUp(m.rollouts()...)) // while there are both
		m.must(os.RemoveAll(plain + other))
		m.must(m.CatchUp(m.rollouts()...))
		m.wantOutput(output{"gpt": int64(10*len(th.outputs) - 9)})
	}
	m.equal(1, m.report().Ledgers)
}

func TestADamagedPackedRolloutIsNamedAndLosesNothing(t *testing.T) {
	m, text := newMachine(t), thread{id: "s", outputs: []int{7}}.rollout()
	m.write(m.rolloutPath("s"), text)
	m.must(m.CatchUp(m.rollouts()...))
	m.must(os.Remove(m.rolloutPath("s")))
	m.write(m.rolloutPath("s")+".zst", pack(t, text)[:40])
	if err := m.CatchUp(m.rollouts()...); err == nil || !strings.Contains(err.Error(), "s.jsonl.zst") {
		t.Errorf("got %v", err)
	}
	m.wantOutput(output{"gpt": 7})
}

// The first release wrote these ledgers, from the transcripts beside them.
func TestTheFirstReleasesCountsArePutRightWhereTheyCanBe(t *testing.T) {
	for gone, want := range map[string]output{
		"":            {"gpt": 350, "opus": 305, "advisor": 7},
		"relay.jsonl": {"gpt": 350, "opus": 105, "advisor": 7},
		"advised":     {"gpt": 350, "opus": 305, "advisor": 7},
	} {
		m := newMachine(t)
		m.must(os.CopyFS(m.home, os.DirFS("testdata/first-release")))
		m.must(filepath.WalkDir(m.home, func(path string, _ os.DirEntry, _ error) error {
			if data, err := os.ReadFile(path); err == nil && strings.HasSuffix(path, ".json") {
				return os.WriteFile(path, []byte(strings.ReplaceAll(string(data), "/tmp/memo-fixture", filepath.ToSlash(m.home))), 0o600)
			}
			return os.Chtimes(path, friday, friday) // as when they were read
		}))
		if gone != "" {
			m.must(os.RemoveAll(filepath.Join(m.home, gone)))
		}
		m.wantOutput(output{"gpt": 650, "opus": 105})
		m.must(m.CatchUp(m.rollouts()...))
		m.wantOutput(want)
	}
}
