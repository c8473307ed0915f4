package main

import (
	"context"
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/harness"
)

func clientOptions(c *cli.Context) client.Options {
	return client.Options{Workspace: c.String("workspace"), Notice: func(text string) { warn("%s", text) }}
}

// withClient runs do with a Client for the clone's workspace.
func withClient(c *cli.Context, do func(*client.Client) error) error {
	return using(c, client.Open, do)
}

// withAccount runs do with a Client that may have no clone or workspace.
func withAccount(c *cli.Context, do func(*client.Client) error) error {
	return using(c, client.Connect, do)
}

func using(c *cli.Context, open func(context.Context, client.Options) (*client.Client, error), do func(*client.Client) error) error {
	memo, err := open(c.Context, clientOptions(c))
	if err != nil {
		return err
	}
	defer func() { _ = memo.Close() }()
	terminal := isTerminal(os.Stdin) || isTerminal(os.Stdout) || isTerminal(os.Stderr)
	err = do(memo.As(harness.ShellAgent(memo.Home(), os.Getenv, terminal)))
	harness.EmbedLater(c.Context, memo, os.Getenv)
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code == api.NoWorkspace && c.IsSet("workspace") {
		refusal.Hint = "`memo workspace list` shows the ids"
	}
	return err
}

// inWorkspace is withClient for a command that has nothing to check first.
func inWorkspace(do func(*cli.Context, *client.Client) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		return withClient(c, func(memo *client.Client) error { return do(c, memo) })
	}
}

// inCode is the same for a command that reads only the code, and so needs no init.
func inCode(do func(*cli.Context, *client.Client) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		return using(c, client.OpenCode, func(memo *client.Client) error { return do(c, memo) })
	}
}

// inAccount is the same for withAccount.
func inAccount(do func(*cli.Context, *client.Client) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		return withAccount(c, func(memo *client.Client) error { return do(c, memo) })
	}
}
