package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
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
		Flags:  repos.flags(),
		Action: func(c *cli.Context) error { return runPipelineCreate(c, repos) },
	}
}

func pipelineAddCommand() *cli.Command {
	var repos repoFlags
	return &cli.Command{
		Name:        "add",
		Usage:       "put more repos on a pipeline's workspace",
		ArgsUsage:   "NAME",
		Description: "The repos that it has already stay as they are, and their clones need no `memo init`.",
		Flags:       repos.flags(),
		Action: func(c *cli.Context) error {
			if len(repos) == 0 {
				return usagef(c, "--repo REMOTE is missing; a dot stands for this clone")
			}
			request := pipelineFrom(c, repos)
			request.Extend = true
			return withAccount(c, func(memo *client.Client) error { return groupRepos(c, memo, request) })
		},
	}
}

// flagFunc is given a flag's values as they come, in order with other flags'.
type flagFunc func(string) error

func (f flagFunc) Set(value string) error { return f(value) }
func (flagFunc) String() string           { return "" }

type repoFlags []api.PipelineRepo

func (r *repoFlags) flags() []cli.Flag {
	return []cli.Flag{
		&cli.GenericFlag{Name: "repo", Usage: "add the repo with this `REMOTE`, or that of the clone at this path", Value: flagFunc(r.add)},
		&cli.GenericFlag{Name: "environment", Usage: "give the --repo before it a `LABEL`, such as dev", Value: flagFunc(r.label)},
		boolFlag("allow-rebind", "move repos that already have a workspace; their notes stay in it"),
		boolFlag("copy-items", "copy those notes into the pipeline"),
		boolFlag("dry-run", "show the plan, and change nothing"),
		jsonFlag(),
	}
}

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

func pipelineFrom(c *cli.Context, repos repoFlags) api.NewPipeline {
	return api.NewPipeline{
		Name: c.Args().First(), Repos: repos,
		AllowRebind: c.Bool("allow-rebind"), CopyItems: c.Bool("copy-items"), DryRun: c.Bool("dry-run"),
	}
}

func runPipelineCreate(c *cli.Context, repos repoFlags) error {
	request, guided := pipelineFrom(c, repos), len(repos) == 0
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
		return groupRepos(c, memo, request)
	})
}

func groupRepos(c *cli.Context, memo *client.Client, request api.NewPipeline) error {
	change, err := memo.CreatePipeline(c.Context, request)
	switch {
	case err != nil:
		return err
	case request.DryRun:
		return report(c, change, func() { showPipelinePlan(say, memo, change, request.CopyItems) })
	}
	return reportMoves(c, memo, change, func() { showArrivals(memo, change, request) })
}
