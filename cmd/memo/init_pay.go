package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/x402"
)

// walletKey takes the key out of the environment, which children would inherit.
var walletKey = once.Value[string]{Make: func() string {
	defer func() { _ = os.Unsetenv(client.WalletVariable) }()
	return os.Getenv(client.WalletVariable)
}}

func checkPayFlags(c *cli.Context) error {
	switch pay, usd, recovers := c.Bool("pay"), c.IsSet("usd"), c.Bool("recover"); {
	case !pay && (usd || recovers):
		return usagef(c, "--usd and --recover go with --pay")
	case !pay:
		return nil
	case c.Bool("local") || c.IsSet("invite"):
		return usagef(c, "--pay is for a wallet's own account on a served gateway; drop --local or --invite")
	case usd == recovers:
		return usagef(c, "--pay takes one of --usd N, to deposit, and --recover, to replace a lost key")
	case usd:
		if _, err := x402.ParseDeposit(c.String("usd")); err != nil {
			return usagef(c, "--usd: %v", err)
		}
	}
	return nil
}

func initPaying(c *cli.Context, how client.Joining, finish func(*client.Client) error) error {
	opts := clientOptions(c)
	opts.Getenv = func(name string) string {
		if name == client.WalletVariable {
			return walletKey.Get()
		}
		return os.Getenv(name)
	}
	how.Funding = &client.Funding{USD: c.String("usd"), Recover: c.Bool("recover"), Progress: func(text string) { tell("%s", text) }, Then: finish}
	memo, err := client.Init(c.Context, opts, how)
	if err == nil {
		_ = memo.Close()
	}
	return err
}
