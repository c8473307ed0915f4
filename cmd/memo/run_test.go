package main

import (
	"bytes"
	"context"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/memo/memo/harness/runner"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/internal/model/modeltest"
)

// newPlanner returns someone in a joined repo with a plan, whose Anthropic is a stand-in.
func newPlanner(t *testing.T, answer func(modeltest.Request) modeltest.Answer) (person, *modeltest.Server) {
	t.Helper()
	server := modeltest.New(answer)
	t.Cleanup(server.Close)
	repo := gittest.New(t)
	repo.Write("cart.ts", "export function total() { return 1 }\n")
	repo.Write("plan.yaml", "tasks:\n- {id: look, agent: researcher, task: Look}\n- {id: fix, agent: coder, task: Fix, needs: look}\n")
	repo.Commit("Start")
	p := newPerson(t, repo.Dir).in(repo.Dir, "ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY="+modeltest.Key)
	p.run("init")
	return p, server
}

func TestARunIsShownAndCounted(t *testing.T) {
	t.Parallel()
	p, server := newPlanner(t, modeltest.Say("Seen.\x1b[2J\nFINDING: It is always one.\nEVIDENCE: cart.ts#total"))
	for _, layer := range strings.Fields("routes models jobs mailers views scripts") { // a shorter prefix is not cached
		p.run("note", "--type", "convention", "--confirm",
			"In the "+layer+", log each failure once, with its cause and the id of the request, and return it unchanged to the caller.")
	}
	out := p.run("run", "plan.yaml")
	if !strings.Contains(out, "== look (researcher): done\nSeen.") || !strings.Contains(out, "verified  It is always one.") || strings.Contains(out, "\x1b") {
		t.Errorf("got %q", out)
	}
	if report := decoded[runner.Report](p, "run", "plan.yaml", "--base-url", server.URL+"/v1", "--model", "small"); report.Tasks[1].State != runner.Done {
		t.Errorf("got %+v", report)
	}
	runs := decoded[runStats](p, "stats").Runs
	if coder := runs.Agents[0]; runs.Calls != 4 || coder.Agent != "coder" || coder.CachedTokens == 0 || coder.USD >= coder.UncachedUSD || coder.Unpriced != 1 {
		t.Errorf("got %+v", runs)
	}
	if out := p.run("stats"); !strings.Contains(out, "\nresearcher  2 ") {
		t.Errorf("got %s", out)
	}
}

func TestADeletedFindingLeavesTheSavedResults(t *testing.T) {
	t.Parallel()
	p, _ := newPlanner(t, modeltest.Say("Seen.\nFINDING: It is always one.\nEVIDENCE: cart.ts#total"))
	p.run("run", "plan.yaml")
	p.run("delete", p.only("fact").ID)
	p.has(p.run("run", "plan.yaml", "--resume"), "Seen.", "[a deleted note]", "!always one")
	p.has(p.onDisk(), "!always one")
}

func TestCtrlCStopsARunThatCanThenBeResumed(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	stuck, reached := context.WithCancel(t.Context())
	p, _ := newPlanner(t, func(r modeltest.Request) modeltest.Answer {
		if calls.Add(1) == 2 {
			reached()
			<-r.Context.Done()
		}
		return modeltest.Answer{Text: "Seen."}
	})
	var stdout, stderr bytes.Buffer
	cmd := p.command("run", "plan.yaml")
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	context.AfterFunc(stuck, func() { _ = cmd.Process.Signal(os.Interrupt) })
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(stdout.String(), "fix (coder): stopped: interrupted") || !strings.Contains(stderr.String(), "--resume") {
		t.Errorf("exit %d\n%s%s", cmd.ProcessState.ExitCode(), &stdout, &stderr)
	}
	if report := decoded[runner.Report](p, "run", "plan.yaml", "--resume"); !report.Tasks[0].Resumed || calls.Load() != 3 {
		t.Errorf("got %+v after %d calls", report, calls.Load())
	}
}

type runStats struct {
	Runs struct {
		Calls  int
		Agents []struct {
			Agent        string
			CachedTokens int `json:"cached_tokens"`
			USD          float64
			UncachedUSD  float64 `json:"uncached_usd"`
			Unpriced     int     `json:"unpriced_calls"`
		}
	}
}
