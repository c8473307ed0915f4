package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/wire"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "join this repo's workspace, build its code graph and wire your harnesses",
		Description: "With no flags, a new clone joins your team's gateway if the team has the repo, or you have\n" +
			"joined another of the same owner there. Otherwise it asks, or without a terminal keeps its\n" +
			"notes on this machine. Running it again is safe, and refreshes everything in place.",
		Flags: []cli.Flag{
			stringFlag("gateway", "join the team's gateway at `URL`"),
			stringFlag("invite", "redeem the invite `CODE` for a key"),
			stringFlag("join", "become a guest of another account's workspace with `CODE`"),
			stringFlag("name", "the `NAME` that a new member's notes carry (default: git's user.name)"),
			boolFlag("local", "keep the notes on this machine"),
			boolFlag("in-repo", "share notes as files in "+client.NotesFolder+", which you commit"),
			listFlag("include", "index only the folder `PREFIX`; remembered, until --include ."),
			listFlag("harness", "wire `NAME` instead of those detected: "+strings.Join(wire.Names(), ", ")),
			boolFlag("commit-hooks", "also wire the hooks in files that you commit, for teammates and cloud agents"),
			boolFlag("git-hooks", "sync in the background after each commit, merge and checkout"),
			boolFlag("dry-run", "name the gateway, show the edits to harness files, and change nothing"),
			boolFlag("copy-items", "copy in the notes that this repo has on this machine's embedded gateway"),
			boolFlag("keep-workspace", "the remote was renamed: keep its workspace"),
			boolFlag("new-workspace", "the remote is another repo now: start a new workspace"),
			boolFlag("save-key", "keep the key in MEMO_API_KEY on this machine, as on a second one of yours"),
			boolFlag("allow-http", "let your key cross the network to an http:// gateway unencrypted; remembered"),
			boolFlag("pay", "get a key with the wallet in "+client.WalletVariable+", or top up its balance"),
			stringFlag("usd", "with --pay, deposit `N` dollars of USDC"),
			boolFlag("recover", "with --pay, replace a lost key, at no cost"),
			jsonFlag(),
		},
		Action: runInit,
	}
}

func runInit(c *cli.Context) error {
	if err := checkInitFlags(c); err != nil {
		return err
	}
	clone, err := locateForWiring(c.Context, os.Getenv)
	if err != nil {
		return err
	}
	how := joiningFrom(c, wire.ReadHint(clone.Root))
	if c.Bool("dry-run") {
		return previewInit(c, clone, how)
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

func previewInit(c *cli.Context, clone wire.Clone, how client.Joining) error {
	to, err := client.FindDestination(c.Context, clientOptions(c), how)
	switch {
	case err != nil:
		warn("init would stop: %v", err)
		to.Gateway = ""
	case to.Doubt == "" || isRenamed(c, to):
		tell("This clone would join %s.", describeGateway(to.Gateway))
	default:
		tell("This clone would join %s. Unless you agree on a terminal, %s", describeGateway(client.LocalGateway), to.Advice())
		to.Gateway = client.LocalGateway
	}
	if how.InRepo {
		tell("Your shared notes would be files in %s.", client.NotesFolder)
	}
	plan, err := wire.Install(clone, wiringOptions(c, to.Gateway, how.Include))
	if err != nil {
		return err
	}
	if !c.Bool("json") {
		return showPlan(c, plan)
	}
	return errors.Join(printJSON(struct {
		*wire.Plan
		Diff    string `json:"diff"`
		Gateway string `json:"gateway"`
	}{plan, plan.Diff(), to.Gateway}, "  "), problemsOf(plan))
}

// isRenamed reports whether the user says that the new origin is the team's repo.
func isRenamed(c *cli.Context, to client.Destination) bool {
	return to.Former != "" && c.Bool("keep-workspace")
}

func share(c *cli.Context, to client.Destination) (bool, error) {
	if isRenamed(c, to) || !canPrompt() {
		return isRenamed(c, to), nil
	}
	tell("This repo may not be your team's: %s.", to.Doubt)
	return askYes(c.Context, fmt.Sprintf("Share its code graph and notes with the team on %s?", to.Gateway), false)
}

func checkInitFlags(c *cli.Context) error {
	if err := wire.CheckNames(c.StringSlice("harness")); err != nil {
		return usagef(c, "%v", err)
	}
	switch {
	case c.Bool("local") && (c.IsSet("gateway") || c.IsSet("invite") || c.IsSet("join")):
		return usagef(c, "--local needs no gateway, invite or join code; drop it or them")
	case c.Bool("save-key") && os.Getenv("MEMO_API_KEY") == "":
		return usagef(c, "--save-key keeps the key in MEMO_API_KEY, which is not set; `memo key create --name NAME` on your other machine makes one")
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
		InRepo: c.Bool("in-repo"), AllowHTTP: c.Bool("allow-http"), SaveKey: c.Bool("save-key"), NewWorkspace: c.Bool("new-workspace"),
		Gateway: c.String("gateway"), Invite: c.String("invite"), JoinCode: c.String("join"), Name: c.String("name"),
		HintedGateway: hint.Gateway, HintedInclude: hint.Include,
		KeyIssued: func(key string) {
			tell("Your key, shown this once and saved in memo's config.json:\n  %s", key)
		},
		Share:         func(to client.Destination) (bool, error) { return share(c, to) },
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
	change := fmt.Sprintf("was %s and is now %s", former, current)
	switch {
	case c.Bool("keep-workspace") || c.Bool("new-workspace"):
		return c.Bool("keep-workspace"), nil
	case !canPrompt():
		return false, fmt.Errorf("this clone's origin %s. If the repo was renamed, keep its workspace and notes:\n  memo init --keep-workspace\n"+
			"If it is a fork or another repo:\n  memo init --new-workspace", change)
	}
	tell("This clone's origin %s.", change)
	return askYes(c.Context, "Is it the same repo, so that it keeps its workspace and notes?", true)
}
