package runner_test

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/memo/memo/harness/runner"
	"github.com/memo/memo/internal/model/modeltest"
	"github.com/memo/memo/workspace"
)

func TestTasksRunInParallelUpToTheLimit(t *testing.T) {
	var arrived atomic.Int32
	full := make(chan struct{})
	w := newWorld(t, func(r request) answer {
		if arrived.Add(1) == 3 {
			close(full)
		}
		<-full
		return answer{Text: "FINDING: " + taskOf(r) + " is sound.\nEVIDENCE: src/cart.ts#total"}
	}).useOpenAI()
	running, most := 0, 0
	w.options.Parallel, w.options.Progress = 3, func(e runner.Event) {
		if e.State == runner.Done {
			running--
		} else if e.Detail == "" {
			running++
		}
		most = max(most, running)
	}
	w.mustRun(planOf("a coder", "b coder", "c coder", "d coder", "e coder", "f reviewer a b c d e"))
	if most != 3 || w.notes() != 6 {
		t.Errorf("%d ran at once, and wrote %d notes", most, w.notes())
	}
	wantIn(t, w.asked("f")[0].User, "a is sound", "e is sound")
}

func TestAFailureSkipsOnlyWhatNeedsItAndResumingPaysForNothingTwice(t *testing.T) {
	var mended atomic.Bool
	w := newWorld(t, func(r request) answer {
		if taskOf(r) == "b" && !mended.Load() {
			return answer{Status: http.StatusBadRequest, Text: "no"}
		}
		return answer{Text: "FINDING: " + taskOf(r) + " is sound.\nEVIDENCE: src/cart.ts#total"}
	})
	plan := planOf("a researcher", "b coder a", "c reviewer b", "d summarizer c", "e planner a")
	first, err := w.run(plan, "done failed skipped skipped done")
	if !errors.Is(err, runner.ErrTaskFailed) {
		t.Errorf("got %v", err)
	}

	mended.Store(true)
	w.repo.Write("src/cart.ts", "export function total() { return 0 }\n")
	if _, err := w.memo.Delete(t.Context(), first.Tasks[4].Findings[0].ID); err != nil {
		t.Fatal(err)
	}
	w.options.Resume = true
	second := w.mustRun(plan)
	if e := second.Tasks[4]; second.Usage.Calls != 3 || !e.Resumed || e.Output != first.Tasks[4].Output || len(e.Findings) != 0 {
		t.Errorf("got %+v", second)
	}
	wantIn(t, w.asked("b")[1].User, `"a is sound." at src/cart.ts#total (stale`)

	plan.Tasks[2].Task += " Again."
	if calls := w.mustRun(plan).Usage.Calls; calls != 2 {
		t.Errorf("%d calls after a change that touches two tasks", calls)
	}

	// What a new run failed to redo is not taken from the run before it.
	mended.Store(false)
	for _, w.options.Resume = range []bool{false, true} {
		_, _ = w.run(plan, "done failed skipped skipped done")
	}
}

func TestAnInterruptedRunKeepsWhatIsDone(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	var once sync.Once
	w := newWorld(t, func(r request) answer {
		if taskOf(r) == "b" {
			once.Do(func() {
				interrupt()
				<-r.Context.Done()
			})
		}
		return answer{Text: "Done."}
	})
	plan := planOf("a coder", "b coder a", "c coder b")
	report, err := runner.Run(ctx, plan, w.options)
	if !errors.Is(err, context.Canceled) || statesOf(report) != "done stopped stopped" {
		t.Fatalf("got %+v: %v", report, err)
	}
	if w.options.Resume = true; w.mustRun(plan).Usage.Calls != 2 {
		t.Error("a finished task was run again")
	}
}

func TestACapIsNeverPassed(t *testing.T) {
	for name, caps := range map[string]runner.Options{"tokens": {MaxTokens: 9000}, "dollars": {MaxUSD: 0.04}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, modeltest.Say(strings.Repeat("word ", 200)))
			w.options.MaxTokens, w.options.MaxUSD = caps.MaxTokens, caps.MaxUSD
			plan := &runner.Plan{}
			for _, id := range strings.Split("abcdefghijklmnopqrst", "") {
				plan.Tasks = append(plan.Tasks, planOf(id+" coder").Tasks...)
			}
			report, err := runner.Run(t.Context(), plan, w.options)
			if !errors.Is(err, runner.ErrCapReached) || errors.Is(err, runner.ErrTaskFailed) {
				t.Fatalf("got %+v: %v", report, err)
			}
			share := report.Usage.USD / caps.MaxUSD
			if caps.MaxTokens > 0 {
				share = float64(report.Usage.InputTokens+report.Usage.OutputTokens) / float64(caps.MaxTokens)
			}
			if share > 1 || share < 0.6 {
				t.Errorf("%+v is %.2f of the cap", report.Usage, share)
			}
		})
	}
}

func TestFastRepliesArePricedAsSuchOrStopACappedRun(t *testing.T) {
	w := newWorld(t, func(request) answer { return answer{Text: "Done.", Speed: "fast"} })
	w.options.MaxUSD, w.options.Model = 10, "us.anthropic.claude-opus-5"
	got := w.mustRun(planOf("a coder")).Usage
	sent := w.server.Requests()[0].Received
	standard := (5*float64(sent.Input) + 6.25*float64(sent.CacheWrite) + 25*float64(got.OutputTokens)) / 1e6
	if math.Abs(got.USD-2*standard) > 1e-9 {
		t.Errorf("got $%g, and the standard price is $%g", got.USD, standard)
	}

	w.options.Model = "claude-sonnet-5-6"
	report, err := w.run(planOf("a coder", "b coder a"), "done stopped")
	if !errors.Is(err, runner.ErrCapReached) || report.Usage.Unpriced != 1 || report.Usage.USD != 0 {
		t.Errorf("got %+v: %v", report.Usage, err)
	}
	wantIn(t, report.Tasks[1].Reason, "fast mode, which has no price")
}

func TestNoCallIsMadeForARunThatCannotWork(t *testing.T) {
	w := newWorld(t, modeltest.Say("Done."))
	for want, change := range map[string]func(*runner.Options, *runner.Plan){
		"there is a cycle": func(_ *runner.Options, p *runner.Plan) { p.Tasks[1].Needs = []string{"b"} },
		"has no model":     func(o *runner.Options, _ *runner.Plan) { o.BaseURL = w.server.URL },
		"has no price":     func(o *runner.Options, _ *runner.Plan) { o.Model, o.MaxUSD = "small", 1 },
		"not an http":      func(o *runner.Options, _ *runner.Plan) { o.Model, o.BaseURL = "small", "localhost" },
		"below zero":       func(o *runner.Options, _ *runner.Plan) { o.Parallel = -1 },
	} {
		options, plan := w.options, planOf("a coder", "b coder")
		change(&options, plan)
		if report, err := runner.Run(t.Context(), plan, options); report != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if len(w.server.Requests()) > 0 {
		t.Error("the model was called")
	}
}

func TestADryRunEstimatesAndChangesNothing(t *testing.T) {
	w := newWorld(t, modeltest.Say("Done."))
	plan := planOf("b coder a", "a researcher")
	paid := w.mustRun(plan).Tasks[1].Usage.InputTokens
	delete(w.env, "ANTHROPIC_API_KEY")
	w.options.DryRun = true
	report, _ := w.run(plan, "planned planned")
	b, a := report.Tasks[0], report.Tasks[1]
	if a.Step != 1 || b.Step != 2 || a.Usage.InputTokens < paid || a.Usage.InputTokens > 2*paid || b.Usage.InputTokens <= a.Usage.InputTokens {
		t.Errorf("got %+v, where a really takes %d", report, paid)
	}
	w.options.Resume = true
	if _, err := w.run(plan, "done done"); err != nil || len(w.server.Requests()) != 2 {
		t.Errorf("%d calls: %v", len(w.server.Requests()), err)
	}
}

func TestAPinnedWorkspaceIsRunOnWithoutAClone(t *testing.T) {
	w := newWorld(t, threeAgents)
	status, err := w.memo.Status(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	w.options.Client.Dir, w.env["MEMO_WORKSPACE_ID"], w.env["MEMO_REPO_REF"] = t.TempDir(), status.Workspace, status.Repo
	report := w.mustRun(planOf("look researcher"))
	wantIn(t, w.asked("look")[1].Results[0], "no files to read")
	if found := report.Tasks[0].Findings; len(found) != 1 || found[0].State == workspace.Verified {
		t.Errorf("with no code to check, it found %+v", found)
	}
}
