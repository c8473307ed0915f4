package runner_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/memo/memo/harness/runner"
)

// This runs in the current clone, on a model that Ollama serves.
func ExampleRun() {
	plan := &runner.Plan{
		Agents: []runner.Agent{{Name: "auditor", System: "You look for ways to lose money."}},
		Tasks: []runner.Task{
			{ID: "look", Agent: "researcher", Task: "Find how totals are rounded."},
			{ID: "audit", Agent: "auditor", Task: "Can rounding be abused?", Needs: []string{"look"}},
		},
	}
	report, err := runner.Run(context.Background(), plan, runner.Options{
		BaseURL:   "http://localhost:11434/v1",
		Model:     "qwen3",
		MaxTokens: 200_000,
		Progress:  func(e runner.Event) { fmt.Println(e.Task, e.State, e.Detail) },
	})
	if errors.Is(err, runner.ErrCapReached) {
		fmt.Println("raise the cap, and set Resume")
	} else if err != nil {
		fmt.Println(err)
	}
	if report != nil {
		for _, task := range report.Tasks {
			fmt.Println(task.ID, task.State, task.Output)
		}
	}
}

func ExampleParsePlan() {
	_, err := runner.ParsePlan([]byte(`tasks:
  - {id: look, agent: researcher, task: Find how totals are rounded}
  - {id: fix, agent: codr, task: Round them once, needs: [look, review]}
  - {id: review, agent: reviewer, task: Review the change, needs: [fix]}
`))
	fmt.Println(err)
	// Output:
	// line 3: there is no agent "codr"; did you mean "coder"?
	// line 4: there is a cycle: review needs fix, which needs review
}
