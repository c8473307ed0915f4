package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/internal/repokey"
	"github.com/memo/memo/internal/spell"
)

const firstPrompt = `Explore this repo with memo_retrieve, then save the ten things that a new engineer most needs
  to know (how it fits together, conventions, gotchas) with memo_note, each with evidence.`

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "join this repo's workspace, build its code graph and wire your harnesses",
		Description: "With no flags, a new clone takes the gateway that you last joined, or else keeps its notes\n" +
			"on this machine. Running it again is safe, and refreshes everything in place.",
		Flags: []cli.Flag{
			stringFlag("gateway", "join the team's gateway at `URL`"),
			boolFlag("local", "keep the notes on this machine"),
			boolFlag("allow-http", "let your key cross the network to an http:// gateway unencrypted; remembered"),
			stringFlag("invite", "redeem the invite `CODE` for a key"),
			boolFlag("pay", "get a key with the wallet in "+client.WalletVariable+", or top up its balance"),
			stringFlag("usd", "with --pay, deposit `N` dollars of USDC"),
			boolFlag("recover", "with --pay, replace a lost key, at no cost"),
			stringFlag("join", "become a guest of another account's workspace with `CODE`"),
			stringFlag("name", "the `NAME` that a new member's notes carry (default: git's user.name)"),
			listFlag("include", "index only the folder `PREFIX`; remembered, until --include ."),
			listFlag("harness", "wire `NAME` instead of those detected: "+strings.Join(wire.Names(), ", ")),
			boolFlag("git-hooks", "sync in the background after each commit, merge and checkout"),
			boolFlag("keep-workspace", "the remote was renamed: keep its workspace"),
			boolFlag("new-workspace", "the remote is another repo now: start a new workspace"),
			boolFlag("copy-items", "copy in the notes that this repo has on this machine's embedded gateway"),
			boolFlag("dry-run", "show the edits to harness files, and change nothing"),
			jsonFlag(),
		},
		Action: runInit,
	}
}

func runInit(c *cli.Context) error {
	if err := checkInitFlags(c); err != nil {
		return err
	}
	clone, err := locateForWiring(c)
	if err != nil {
		return err
	}
	how := joiningFrom(c, wire.ReadHint(clone.Root))
	if c.Bool("dry-run") {
		plan, err := wire.Install(clone, wiringOptions(c, how.Gateway, how.Include))
		if err != nil {
			return err
		}
		return showPlan(c, plan)
	}
	left := 0
	how.ItemsLeft = func(count int) { left = count }
	finish := func(memo *client.Client) error {
		// Notes that stay behind can be brought later, so they do not hold up the rest.
		bringErr := offerItems(c, memo, left)
		return errors.Join(setUp(c, memo, clone), bringErr)
	}
	if c.Bool("pay") {
		return initPaying(c, how, finish)
	}
	memo, err := client.Init(c.Context, clientOptions(c), how)
	if err != nil {
		return err
	}
	defer func() { _ = memo.Close() }()
	return finish(memo)
}

func checkInitFlags(c *cli.Context) error {
	if err := wire.CheckNames(c.StringSlice("harness")); err != nil {
		return usagef(c, "%v", err)
	}
	switch {
	case c.Bool("local") && (c.IsSet("gateway") || c.IsSet("invite") || c.IsSet("join")):
		return usagef(c, "--local needs no gateway, invite or join code; drop it or them")
	case c.Bool("keep-workspace") && c.Bool("new-workspace"):
		return usagef(c, "choose one of --keep-workspace and --new-workspace")
	}
	for _, name := range []string{"gateway", "invite", "join"} {
		if c.IsSet(name) && c.String(name) == "" {
			return usagef(c, "--%s is empty", name)
		}
	}
	return checkPayFlags(c)
}

func joiningFrom(c *cli.Context, hint wire.Hint) client.Joining {
	how := client.Joining{
		AllowHTTP: c.Bool("allow-http"),
		Gateway:   c.String("gateway"), Invite: c.String("invite"), JoinCode: c.String("join"), Name: c.String("name"),
		HintedGateway: hint.Gateway, HintedInclude: hint.Include,
		KeyIssued: func(key string) {
			tell("Your key, shown this once and saved in memo's config.json:\n  %s", key)
		},
		KeepWorkspace: func(former, current string) (bool, error) { return keepWorkspace(c, former, current) },
	}
	if c.Bool("local") {
		how.Gateway = client.LocalGateway
	}
	if c.IsSet("include") {
		how.Include = c.StringSlice("include")
	}
	return how
}

func keepWorkspace(c *cli.Context, former, current string) (bool, error) {
	change := fmt.Sprintf("this clone's origin was %s and is now %s", former, current)
	switch {
	case c.Bool("keep-workspace") || c.Bool("new-workspace"):
		return c.Bool("keep-workspace"), nil
	case !canPrompt():
		return false, fmt.Errorf("%s. If the repo was renamed, keep its workspace and notes:\n  memo init --keep-workspace\n"+
			"If it is a fork or another repo:\n  memo init --new-workspace", change)
	}
	tell("T%s.", change[1:])
	return askYes(c.Context, "Is it the same repo, so that it keeps its workspace and notes?", true)
}

// setUp wires the harnesses even if the graph fails, so that one bad step does
// not cost the others.
func setUp(c *cli.Context, memo *client.Client, clone wire.Clone) error {
	status, err := memo.Status(c.Context)
	if err != nil {
		return err
	}
	show := narrator(c)
	show("Joined %s on %s, as %s.", describeRepo(status), describeGateway(status.Gateway), status.Member)
	if status.Balance != nil {
		show("The balance is %s.", describeBalance(status.Balance))
	}
	if repokey.IsRandom(status.Repo) {
		show("This repo has no origin remote, so teammates cannot join yet. Add one, and run `memo init` again.")
	}

	for _, prefix := range status.Include {
		if _, err := os.Stat(filepath.Join(clone.Root, prefix)); err != nil {
			warn("--include %s is not in this work tree; give folders from the repo's root, or `--include .` for all", prefix)
		}
	}

	synced, syncErr := syncWithProgress(c.Context, memo)
	switch {
	case errors.Is(syncErr, context.Canceled):
		return syncErr
	case errors.Is(syncErr, client.ErrTooManyFiles):
		warn("%v", syncErr)
		syncErr = nil
	case syncErr != nil:
		syncErr = fmt.Errorf("the graph was not built: %w\nthe clone is joined; `memo sync` tries again", syncErr)
	default:
		showSynced(show, synced)
	}

	plan, err := wire.Install(clone, wiringOptions(c, status.Gateway, status.Include))
	if err == nil {
		err = applyPlan(show, plan)
	}
	if err := errors.Join(syncErr, err); err != nil {
		return err
	}
	if status.Items == 0 {
		show("\nThe workspace has no notes yet. To get the first ones, paste this to your agent:\n\n  %s", firstPrompt)
	} else {
		show("\nThe workspace has %s. `memo context TASK` shows what an agent gets.", spell.Count(status.Items, "note"))
	}
	if c.Bool("json") {
		if err := printStatus(c, memo); err != nil {
			return err
		}
	}
	return problemsOf(plan)
}
