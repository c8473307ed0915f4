package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/model"
	"github.com/memo/memo/usage"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

// run is one call of Run.
type run struct {
	options Options
	memo    *client.Client
	model   model.Client // nil in a dry run
	jobs    []*job       // in the plan's order
	budget  *budget
	calls   meter.Calls
	saved   savedResults

	toolless sync.Map // the models that have refused tools
	warmed   sync.Map // by model, a channel that closes once the shared prefix should be cached
	telling  sync.Mutex
}

// job is a task in a run. Only its own goroutine writes to it while it is running.
type job struct {
	Result
	text      string
	system    string
	needs     []*job
	key       string // the same in any run of the same work
	memo      *client.Client
	profile   lens.Profile
	repoMap   string
	maxTokens int
	price     *usage.Price // nil if unpriced
}

func newRun(ctx context.Context, plan *Plan, options Options) (*run, error) {
	if min(options.Parallel, options.RequestsPerMinute, options.TokensPerMinute, options.MaxTokens) < 0 || !(options.MaxUSD >= 0) {
		return nil, errors.New("a run's limits and caps cannot be below zero")
	}
	if options.Client.Getenv == nil {
		options.Client.Getenv = os.Getenv
	}
	r := &run{options: options, budget: newBudget(options.MaxTokens, options.MaxUSD)}
	prices, err := r.configure()
	if err != nil {
		return nil, err
	}
	if r.memo, err = client.Open(ctx, r.options.Client); err != nil {
		return nil, err
	}
	if err := r.prepare(ctx, plan, prices); err != nil {
		return nil, errors.Join(err, r.memo.Close())
	}
	return r, nil
}

// configure reads the config, and settles the options that memo is opened with.
func (r *run) configure() (usage.Prices, error) {
	getenv := r.options.Client.Getenv
	dir, err := home.Dir(getenv)
	if err != nil {
		return nil, err
	}
	config, err := home.Load(dir)
	if err != nil {
		return nil, err
	}
	var configured string
	if err := config.Setting("profile", &configured); err != nil {
		return nil, err
	}
	if r.options.BaseURL != "" && configured == "" && strings.TrimSpace(getenv("MEMO_PROFILE")) == "" {
		r.options.Client.Getenv = func(name string) string {
			if name == "MEMO_PROFILE" {
				return "local"
			}
			return getenv(name)
		}
	}
	r.options.Client.Watch = true
	return meter.Prices(dir)
}

func (r *run) prepare(ctx context.Context, plan *Plan, prices usage.Prices) error {
	r.calls, r.saved = meter.CallsOf(r.memo), savedResultsOf(r.memo, r.options.Client)
	agents, steps, byID := plan.agents(), plan.steps(new(planErrors)), map[string]*job{}
	for _, t := range plan.Tasks {
		j, err := r.newJob(t, agents[t.Agent], prices)
		if err != nil {
			return err
		}
		j.Step, byID[t.ID] = steps[t.ID], j
		r.jobs = append(r.jobs, j)
	}
	for _, t := range plan.Tasks {
		for _, id := range t.Needs {
			if j := byID[t.ID]; !slices.Contains(j.needs, byID[id]) {
				j.needs = append(j.needs, byID[id])
			}
		}
	}
	if !r.options.DryRun {
		if err := r.connect(); err != nil {
			return err
		}
	}
	r.drawMaps(ctx)
	return r.resume(ctx)
}

func (r *run) newJob(t Task, agent Agent, prices usage.Prices) (_ *job, err error) {
	name := cmp.Or(r.options.Model, agent.Model)
	if name == "" && r.options.BaseURL != "" {
		return nil, fmt.Errorf("the agent %q has no model; name one that the server has, with --model", agent.Name)
	}
	j := &job{
		Result: Result{ID: t.ID, Agent: agent.Name, Model: cmp.Or(name, defaultModel), State: Planned, Findings: []workspace.Reading{}},
		text:   strings.TrimSpace(t.Task), system: strings.TrimSpace(agent.System),
	}
	if price, ok := prices.Of(j.Model); ok {
		j.price = &price
	} else if r.options.MaxUSD > 0 {
		return nil, fmt.Errorf(`the model %q has no price, so a cap in dollars cannot hold; add it to "prices" in config.json, or cap the tokens`, j.Model)
	}
	stamp := client.Agent{Name: agent.Name, Model: j.Model, Unattended: true}
	if !r.options.DryRun { // a lens outside a session counts toward no savings
		stamp.Session = "run-" + workspace.NewID()
	}
	j.memo = r.memo.As(stamp)
	if j.profile, err = j.memo.Profile(); err != nil {
		return nil, err
	}
	if j.maxTokens = cmp.Or(agent.MaxTokens, defaultMaxTokens); j.profile.Name == "local" {
		j.maxTokens = cmp.Or(agent.MaxTokens, localMaxTokens)
	}
	return j, nil
}

func (r *run) connect() (err error) {
	const requests, tokens = 50, 80_000
	config := model.FromEnv(r.options.Client.Getenv, r.options.BaseURL)
	config.Limiter = model.NewLimiter(cmp.Or(r.options.RequestsPerMinute, requests), cmp.Or(r.options.TokensPerMinute, tokens))
	config.Limiter.Holding = func() { r.tell("", Running, "holding a call back, to stay within the limits for a minute") }
	config.Waiting = func(cause error, wait time.Duration) {
		r.tell("", Running, fmt.Sprintf("%v; trying again in %s", cause, wait.Round(100*time.Millisecond)))
	}
	if r.model, err = model.New(config); errors.Is(err, model.ErrNoKey) {
		return fmt.Errorf("%w, or name another server with --base-url and --model", err)
	}
	return err
}

// inOrder returns the jobs, each after those that it needs.
func (r *run) inOrder() []*job {
	return slices.SortedStableFunc(slices.Values(r.jobs), func(a, b *job) int { return a.Step - b.Step })
}

func (r *run) tell(task string, state State, detail string) {
	if r.options.Progress != nil {
		r.telling.Lock()
		defer r.telling.Unlock()
		r.options.Progress(Event{task, state, detail})
	}
}

func (r *run) report() *Report {
	report := &Report{}
	for _, j := range r.jobs {
		report.Tasks = append(report.Tasks, j.Result)
		report.Usage.add(j.Usage)
	}
	return report
}
