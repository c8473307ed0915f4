package runner_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/runner"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/internal/model/modeltest"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

type (
	request = modeltest.Request
	answer  = modeltest.Answer
)

// world is a joined repo and a stand-in for Anthropic. It sees nothing of the
// process's environment.
type world struct {
	t       *testing.T
	repo    *gittest.Repo
	memo    *client.Client
	server  *modeltest.Server
	env     map[string]string
	options runner.Options
}

func newWorld(t *testing.T, reply func(request) answer) *world {
	t.Helper()
	t.Parallel()
	w := &world{t: t, repo: gittest.New(t), server: modeltest.New(reply)}
	t.Cleanup(w.server.Close)
	w.repo.Write("src/cart.ts", "export function total(cents: number[]) {\n  return cents.reduce((a, b) => a + b, 0)\n}\n")
	w.repo.Write("src/pay.ts", "import { total } from './cart'\nexport function charge(cents: number[]) { return total(cents) }\n")
	w.repo.Commit("Start")
	w.env = map[string]string{"MEMO_HOME": t.TempDir(), "ANTHROPIC_BASE_URL": w.server.URL, "ANTHROPIC_API_KEY": modeltest.Key, "MEMO_PROFILE": "sonnet-api"}
	w.options.Client = client.Options{Dir: w.repo.Dir, Getenv: func(name string) string { return w.env[name] }}
	var err error
	if w.memo, err = client.Init(t.Context(), w.options.Client, client.Joining{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.memo.Close() })
	return w
}

// useOpenAI has the world speak the other protocol.
func (w *world) useOpenAI() *world {
	w.options.BaseURL, w.options.Model = w.server.URL, "small"
	delete(w.env, "MEMO_PROFILE")
	delete(w.env, "ANTHROPIC_BASE_URL")
	return w
}

// run fails the test unless the tasks end in those states.
func (w *world) run(plan *runner.Plan, states string) (*runner.Report, error) {
	w.t.Helper()
	report, err := runner.Run(w.t.Context(), plan, w.options)
	if report == nil || statesOf(report) != states {
		w.t.Fatalf("want %s, got %+v: %v", states, report, err)
	}
	return report, err
}

func (w *world) mustRun(plan *runner.Plan) *runner.Report {
	w.t.Helper()
	report, err := runner.Run(w.t.Context(), plan, w.options)
	if err != nil {
		w.t.Fatal(err)
	}
	return report
}

func (w *world) note(note client.Note) {
	w.t.Helper()
	if _, err := w.memo.Note(w.t.Context(), note); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) notes() int {
	w.t.Helper()
	all, err := w.memo.List(w.t.Context(), client.Selection{})
	if err != nil {
		w.t.Fatal(err)
	}
	return len(all)
}

// asked returns the requests that were made for a task.
func (w *world) asked(id string) []request {
	return slices.DeleteFunc(w.server.Requests(), func(r request) bool { return taskOf(r) != id })
}

func statesOf(report *runner.Report) string {
	var states []string
	for _, t := range report.Tasks {
		states = append(states, string(t.State))
	}
	return strings.Join(states, " ")
}

// planOf takes tasks as "ID AGENT NEED...". Each one's text is "Do ID."
func planOf(tasks ...string) *runner.Plan {
	plan := &runner.Plan{}
	for _, task := range tasks {
		words := strings.Fields(task)
		plan.Tasks = append(plan.Tasks, runner.Task{ID: words[0], Agent: words[1], Task: "Do " + words[0] + ".", Needs: words[2:]})
	}
	return plan
}

func taskOf(r request) string {
	_, task, _ := strings.Cut("\n"+r.User, "\n# Your task\nDo ")
	id, _, _ := strings.Cut(task, ".")
	return id
}

func call(name, arguments string) answer {
	return answer{Calls: []modeltest.Call{{Name: name, Arguments: arguments}}}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
