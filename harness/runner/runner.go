// Package runner runs a graph of tasks with agents that share memo's memory.
//
// Build a [Plan], or read one with [ParsePlan], and hand it to [Run]. Each agent
// is given a lens for its task and the results of the tasks that it needs. It can
// use memo's tools and read the repo's files; it cannot write files or run
// commands. What it finds goes through the same gate as any note.
package runner

import (
	"context"
	"errors"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

// Options say how a plan is run. The zero value runs it here, on Anthropic's
// models, with the key in ANTHROPIC_API_KEY.
type Options struct {
	// Client says which clone and workspace to open. Its Getenv also gives the
	// model's key; the process's environment is read only if that is nil.
	Client client.Options

	// BaseURL is an OpenAI-compatible server to use instead of Anthropic. It makes
	// "local" the default profile.
	BaseURL string
	// Model replaces every agent's own.
	Model string
	// NoTools asks for plain text alone, which suits the smallest models.
	NoTools bool

	Parallel          int // tasks at once; 4 if zero
	RequestsPerMinute int // of all agents together; 50 if zero
	TokensPerMinute   int // likewise, cache reads aside; 80,000 if zero

	// MaxTokens and MaxUSD stop the run before a call that could take it past
	// them. Tokens are input, cached or not, and output. Zero is no cap.
	MaxTokens int
	MaxUSD    float64

	// Resume keeps the result of each task that the last run in this work tree
	// finished, unless the task, its agent or a task that it needs has changed.
	Resume bool
	// DryRun calls no model and needs no key. The report's usage is an estimate,
	// for one call a task.
	DryRun bool

	// Progress is told what happens, one event at a time. It may be nil.
	Progress func(Event)
}

// State is how a task stands.
type State string

// The states of a task.
const (
	Planned State = "planned" // in a dry run
	Running State = "running"
	Done    State = "done"
	Failed  State = "failed"
	Skipped State = "skipped" // a task that it needs has failed
	Stopped State = "stopped" // by the context or a cap, perhaps before it began
)

// Event is a step in a run.
type Event struct {
	Task   string // its id, or empty for news of the whole run
	State  State
	Detail string // for people, in words that may change; empty as a task starts
}

// Report is what became of a plan.
type Report struct {
	Tasks []Result `json:"tasks"` // in the plan's order
	Usage Usage    `json:"usage"`
}

// Result is what became of a task.
type Result struct {
	ID    string `json:"id"`
	Agent string `json:"agent"`
	Model string `json:"model"`
	// Step is 1 for a task that needs none, else one more than the last that it needs.
	Step    int    `json:"step"`
	State   State  `json:"state"`
	Reason  string `json:"reason,omitempty"`  // why it is not done
	Resumed bool   `json:"resumed,omitempty"` // an earlier run did it, and paid for it
	// ToolsRefused means that the model cannot call tools, so it saw only its prompt.
	ToolsRefused bool `json:"tools_refused,omitempty"`

	// Output is the agent's answer: for a failed task, whatever there was of it.
	Output string `json:"output"`
	// Findings are the notes that it wrote, those that the gate rejected included.
	Findings []workspace.Reading `json:"findings"`
	Usage    Usage               `json:"usage"`
}

// Usage is what calls to a model took.
type Usage struct {
	Calls        int `json:"calls"`
	InputTokens  int `json:"input_tokens"`  // cached or not
	CachedTokens int `json:"cached_tokens"` // the input that was read from the cache
	OutputTokens int `json:"output_tokens"`
	// USD leaves out the calls to models that have no price, which Unpriced counts.
	USD      float64 `json:"usd"`
	Unpriced int     `json:"unpriced_calls"`
}

func (u *Usage) add(v Usage) {
	u.Calls += v.Calls
	u.InputTokens += v.InputTokens
	u.CachedTokens += v.CachedTokens
	u.OutputTokens += v.OutputTokens
	u.USD += v.USD
	u.Unpriced += v.Unpriced
}

// Why a run left tasks undone. Tell them apart with [errors.Is].
var (
	ErrTaskFailed = errors.New("a task failed")
	ErrCapReached = errors.New("the run reached its cap")
)

// Run checks a plan, then runs each task once those that it needs are done.
//
// The error is nil only if every task is done. If the run began, there is a report
// even with an error, which is then [ErrTaskFailed], [ErrCapReached] or the
// context's. A mistake in the plan is a [*PlanError], and comes before any call.
func Run(ctx context.Context, plan *Plan, options Options) (*Report, error) {
	if err := plan.check(); err != nil {
		return nil, err
	}
	r, err := newRun(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.memo.Close() }() // all that was written is stored already
	if options.DryRun {
		return r.estimate(ctx)
	}
	return r.schedule(ctx)
}
