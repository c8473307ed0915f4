package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/textfmt"
)

var errNotCreated = errors.New("no pipeline was created, and nothing has changed")

// guidePipeline completes the request, and returns nil once the user has agreed.
func guidePipeline(ctx context.Context, memo *client.Client, request *api.NewPipeline) error {
	tell("A pipeline puts the repos of one product on one workspace. Nothing changes until you confirm.")
	err := askPipelineName(ctx, memo, request)
	if err == nil {
		err = askRepos(ctx, memo, request)
	}
	if err == nil && !request.DryRun {
		err = confirmPipeline(ctx, memo, request)
	}
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted; %w", errNotCreated)
	}
	return err
}

func askPipelineName(ctx context.Context, memo *client.Client, request *api.NewPipeline) error {
	existing, err := memo.Pipelines(ctx)
	for ; err == nil; request.Name, err = ask(ctx, "Name of the pipeline:") {
		if slices.ContainsFunc(existing, func(p api.Pipeline) bool { return p.Name == request.Name }) {
			tell("There is already a pipeline named %s; choose another name.", request.Name)
		} else if request.Name != "" {
			return nil
		}
	}
	return err
}

func askRepos(ctx context.Context, memo *client.Client, request *api.NewPipeline) error {
	tell("Give each repo's remote, or the path of a clone. An empty line ends the list.")
	if own, err := memo.RepoKey(ctx, "."); err == nil {
		tell("A dot stands for this clone, %s.", own)
	}
	for {
		answer, err := ask(ctx, fmt.Sprintf("Repo %d:", len(request.Repos)+1))
		if err != nil || answer == "" && len(request.Repos) > 0 {
			return err
		}
		key, err := memo.RepoKey(ctx, answer)
		switch {
		case answer == "":
			tell("A pipeline needs a repo. Ctrl-C leaves without one.")
		case err != nil:
			warn("%v", err)
		case slices.ContainsFunc(request.Repos, func(r api.PipelineRepo) bool { return r.Repo == key }):
			tell("%s is already listed.", key)
		default:
			label, err := ask(ctx, "  Its environment, such as dev or prod (optional):")
			if err != nil {
				return err
			}
			request.Repos = append(request.Repos, api.PipelineRepo{Repo: key, Environment: label})
		}
	}
}

func confirmPipeline(ctx context.Context, memo *client.Client, request *api.NewPipeline) error {
	trial := *request
	trial.DryRun = true
	plan, err := memo.CreatePipeline(ctx, trial)
	if err != nil {
		return err
	}
	tell("")
	showPipelinePlan(tell, memo, plan, request.CopyItems)
	warnOfGuests(ctx, memo, plan)
	bound, notes := 0, 0
	for _, m := range plan.Moves {
		if notes += m.Items; m.From != "" {
			bound++
		}
	}
	if bound > 0 && !request.AllowRebind {
		tell("`memo pipeline remove` can take a repo back to the workspace that it leaves.")
		if err := requireYes(ctx, fmt.Sprintf("Move %s?", textfmt.Count(bound, "repo")), errNotCreated); err != nil {
			return err
		}
		request.AllowRebind = true
	}
	if notes > 0 && !request.CopyItems {
		if request.CopyItems, err = askYes(ctx, fmt.Sprintf("Copy the %s into the pipeline?", textfmt.Count(notes, "earlier note")), true); err != nil {
			return err
		}
	}
	return requireYes(ctx, "Create the pipeline?", errNotCreated)
}
