package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/spell"
)

func pipelineCreateCommand() *cli.Command {
	var repos repoFlags
	return &cli.Command{
		Name:      "create",
		Usage:     "put several repos on one new workspace; guided, if no --repo is given",
		ArgsUsage: "[NAME]",
		Description: "Only the repos listed are grouped, all of them or none. For example:\n\n" +
			"  memo pipeline create shop --repo git@github.com:acme/shop-dev.git --environment dev \\\n" +
			"    --repo git@github.com:acme/shop.git --environment prod",
		Flags: []cli.Flag{
			&cli.GenericFlag{Name: "repo", Usage: "add the repo with this `REMOTE`, or that of the clone at this path", Value: flagFunc(repos.add)},
			&cli.GenericFlag{Name: "environment", Usage: "give the --repo before it a `LABEL`, such as dev", Value: flagFunc(repos.label)},
			boolFlag("allow-rebind", "move repos that already have a workspace; their notes stay in it"),
			boolFlag("copy-items", "copy those notes into the pipeline"),
			boolFlag("dry-run", "show the plan, and change nothing"),
			jsonFlag(),
		},
		Action: func(c *cli.Context) error { return runPipelineCreate(c, repos) },
	}
}

// flagFunc is given a flag's values as they come, in order with other flags'.
type flagFunc func(string) error

func (f flagFunc) Set(value string) error { return f(value) }
func (flagFunc) String() string           { return "" }

type repoFlags []api.PipelineRepo

func (r *repoFlags) add(remote string) error {
	*r = append(*r, api.PipelineRepo{Repo: remote})
	return nil
}

func (r *repoFlags) label(environment string) error {
	if len(*r) == 0 || (*r)[len(*r)-1].Environment != "" {
		return errors.New("each --environment labels the --repo just before it")
	}
	(*r)[len(*r)-1].Environment = environment
	return nil
}

func runPipelineCreate(c *cli.Context, repos repoFlags) error {
	request := api.NewPipeline{
		Name: c.Args().First(), Repos: repos,
		AllowRebind: c.Bool("allow-rebind"), CopyItems: c.Bool("copy-items"), DryRun: c.Bool("dry-run"),
	}
	guided := len(repos) == 0
	if guided && !canPrompt() {
		return usagef(c, "there is no terminal to guide you on; give NAME --repo REMOTE [--environment LABEL] ...")
	}
	if !guided && !c.Args().Present() {
		return usagef(c, "NAME is missing")
	}
	return withAccount(c, func(memo *client.Client) error {
		if guided {
			if err := guidePipeline(c.Context, memo, &request); err != nil {
				return err
			}
		}
		change, err := memo.CreatePipeline(c.Context, request)
		switch {
		case err != nil:
			return err
		case request.DryRun:
			return report(c, change, func() { showPipelinePlan(say, memo, change, request.CopyItems) })
		}
		return reportMoves(c, memo, change, func() { showArrivals(memo, change, request.CopyItems) })
	})
}

func showPipelinePlan(show printer, memo *client.Client, plan *client.PipelineChange, copying bool) {
	show("The plan for the pipeline %s, on %s:", plan.Name, describeGateway(memo.Gateway()))
	showMoves(show, plan, func(m api.Move) string {
		from := "leaves its workspace"
		if m.FromPipeline != "" {
			from = "leaves the pipeline " + m.FromPipeline
		}
		switch {
		case m.From == "":
			return "has no workspace yet"
		case m.Items == 0:
			return from
		case copying:
			return fmt.Sprintf("%s, with a copy of its %s", from, spell.Count(m.Items, "note"))
		}
		return fmt.Sprintf("%s; its %s will stay there", from, spell.Count(m.Items, "note"))
	})
}

func showArrivals(memo *client.Client, change *client.PipelineChange, copied bool) {
	say("Created the pipeline %s on %s, as workspace %s.", change.Name, describeGateway(memo.Gateway()), change.Workspace)
	showMoves(say, change, func(m api.Move) string {
		switch {
		case m.Items == 0:
			return ""
		case copied:
			return fmt.Sprintf("%s copied from workspace %s", spell.Count(m.Copied, "note"), m.From)
		}
		return fmt.Sprintf("%s left behind: memo list --workspace %s", spell.Count(m.Items, "note"), m.From)
	})
}

func showMoves(show printer, change *client.PipelineChange, remark func(api.Move) string) {
	var rows [][]string
	for _, m := range change.Moves {
		rows = append(rows, []string{"", m.Repo, m.Environment, remark(m)})
	}
	showTable(show, rows)
}
