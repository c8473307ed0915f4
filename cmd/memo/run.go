package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness/runner"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "run a plan of tasks with agents that share this memory",
		ArgsUsage: "PLAN.yaml",
		Description: "A plan is a list of tasks, each given the results of those that it needs:\n\n" +
			"  tasks:\n" +
			"    - {id: look, agent: researcher, task: Find how totals are rounded}\n" +
			"    - {id: fix, agent: coder, task: Round them once, needs: [look]}\n\n" +
			"The built-in agents are researcher, coder, reviewer, summarizer and planner. They read the\n" +
			"repo and write notes, and cannot write files or run commands. Models are Anthropic's, with\n" +
			"ANTHROPIC_API_KEY, or those at --base-url, with MEMO_MODEL_API_KEY if it needs one.",
		Flags: []cli.Flag{
			stringFlag("base-url", "use the OpenAI-compatible server at `URL`, such as http://localhost:11434/v1"),
			stringFlag("model", "give every agent the model `NAME`"),
			boolFlag("no-tools", "ask for plain text alone, which suits the smallest models"),
			countFlag("parallel", "run up to `N` tasks at once", "4"),
			countFlag("requests-per-minute", "make at most `N` requests in a minute", "50"),
			countFlag("tokens-per-minute", "use at most `N` tokens in a minute", "80000"),
			countFlag("max-tokens", "stop before the run could use more than `N` tokens", "no cap"),
			&cli.Float64Flag{Name: "max-usd", Usage: "stop before the run could cost more than `N` dollars", DefaultText: "no cap"},
			boolFlag("resume", "keep the results of the tasks that the last run finished"),
			boolFlag("dry-run", "show the order and the estimated tokens, and call no model"),
			jsonFlag(),
		},
		Action: runPlan,
	}
}

func runPlan(c *cli.Context) error {
	if c.IsSet("max-usd") && !(c.Float64("max-usd") > 0) {
		return usagef(c, "--max-usd must be above 0")
	}
	if c.IsSet("base-url") && c.String("base-url") == "" { // an unset variable must not send the repo to Anthropic
		return usagef(c, "--base-url is empty")
	}
	plan, err := readPlan(c.Args().First())
	if err != nil {
		return err
	}
	options, progress := runOptions(c), showProgress(len(plan.Tasks))
	if !options.DryRun {
		options.Progress, options.Client.Notice = progress.event, progress.notice
	}
	result, err := runner.Run(c.Context, plan, options)
	if progress.stop(); result == nil {
		return err
	}
	if options.DryRun {
		return report(c, result, func() { showEstimate(result) })
	}
	if err := report(c, result, func() { showResults(result) }); err != nil {
		return err
	}
	return printRunSummary(result, err)
}

func runOptions(c *cli.Context) runner.Options {
	return runner.Options{
		Client: clientOptions(c), BaseURL: c.String("base-url"), Model: c.String("model"), NoTools: c.Bool("no-tools"),
		Parallel: c.Int("parallel"), RequestsPerMinute: c.Int("requests-per-minute"), TokensPerMinute: c.Int("tokens-per-minute"),
		MaxTokens: c.Int("max-tokens"), MaxUSD: c.Float64("max-usd"), Resume: c.Bool("resume"), DryRun: c.Bool("dry-run"),
	}
}

func readPlan(path string) (*runner.Plan, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	plan, err := runner.ParsePlan(data)
	if err != nil {
		for mistake := range strings.SplitSeq(err.Error(), "\n") {
			warn("%s: %s", path, mistake)
		}
		return nil, errReported
	}
	return plan, nil
}

func showEstimate(estimate *runner.Report) {
	rows := [][]string{{"step", "task", "agent", "model", "tokens"}}
	for _, t := range slices.SortedStableFunc(slices.Values(estimate.Tasks), func(a, b runner.Result) int { return a.Step - b.Step }) {
		tokens := "~" + textfmt.Number(t.Usage.InputTokens+t.Usage.OutputTokens)
		if t.Resumed {
			tokens = "done already"
		}
		rows = append(rows, []string{strconv.Itoa(t.Step), t.ID, t.Agent, t.Model, tokens})
	}
	showTable(say, rows)
	u := estimate.Usage
	say("\nAn estimated %s tokens in and %s out (%s), with one call a task and nothing cached.\nEach turn with tools is another call.",
		textfmt.Number(u.InputTokens), textfmt.Number(u.OutputTokens), textfmt.Cost(u.USD, u.Unpriced, u.Calls))
}

func showResults(result *runner.Report) {
	for _, t := range result.Tasks {
		say("== %s (%s): %s", t.ID, t.Agent, joinSome(": ", string(t.State), t.Reason))
		if t.ToolsRefused {
			say("(without tools, which %s cannot call)", t.Model)
		}
		if t.Output != "" {
			say("%s\n", strings.ReplaceAll(t.Output, "\r\n", "\n"))
		}
		for _, f := range t.Findings {
			say("%s  %-9s %s", workspace.ShortID(f.ID), f.State, textfmt.OneLine(f.Text))
		}
		if len(t.Findings) > 0 {
			say("")
		}
	}
}

// printRunSummary says what the run took and, if it left tasks undone, how to go on.
func printRunSummary(result *runner.Report, err error) error {
	u, done := result.Usage, 0
	for _, t := range result.Tasks {
		if t.State == runner.Done {
			done++
		}
	}
	tell("%d of %s done in %s: %s tokens in (%s cached), %s out, %s.", done, textfmt.Count(len(result.Tasks), "task"), textfmt.Count(u.Calls, "call"),
		textfmt.Number(u.InputTokens), textfmt.Number(u.CachedTokens), textfmt.Number(u.OutputTokens), textfmt.Cost(u.USD, u.Unpriced, u.Calls))
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	case errors.Is(err, runner.ErrCapReached):
		err = runner.ErrCapReached
	case errors.Is(err, runner.ErrTaskFailed): // its reason has been shown
		err = runner.ErrTaskFailed
	}
	return fmt.Errorf("%w; run it again with --resume to keep what is done", err)
}
