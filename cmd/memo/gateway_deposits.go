package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
)

func gatewayDepositsCommand() *cli.Command {
	return &cli.Command{
		Name:  "deposits",
		Usage: "list and resolve the deposits that were not credited",
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the pending and the failed", Flags: []cli.Flag{dbFlag(), jsonFlag()}, Action: operate(runDepositsList)},
			{
				Name:        "resolve",
				Usage:       "say what the chain shows of a deposit",
				ArgsUsage:   "ID",
				Description: "memo takes your word for it, and a credit cannot be taken back.",
				Flags: []cli.Flag{
					dbFlag(),
					stringFlag("settled", "credit it: the money reached the payee in the transaction `HASH`"),
					boolFlag("failed", "close it: its authorization expired unused"),
					jsonFlag(),
				},
				Action: runDepositsResolve,
			},
		},
	}
}

func runDepositsList(c *cli.Context, g *gateway.Gateway) error {
	all, err := g.UnsettledDeposits(c.Context)
	if err != nil {
		return err
	}
	table := listing[api.Deposit]{
		columns: []string{"ID", "STATE", "TIME", "AMOUNT", "WALLET", "NONCE", "TRANSACTION"},
		rows: func(d api.Deposit) [][]string {
			return [][]string{{d.ID, string(d.State), localMinute(d.Time), usd(d.Amount), d.Wallet, d.Nonce, d.Transaction}}
		},
		none: "Every deposit is credited.",
	}
	return report(c, all, func() { table.show(all) })
}

func runDepositsResolve(c *cli.Context) error {
	if c.Bool("failed") == (c.String("settled") != "") {
		return usagef(c, "give one of --settled HASH and --failed")
	}
	return withGateway(c, existing, func(g *gateway.Gateway) error {
		d, err := g.ResolveDeposit(c.Context, c.Args().First(), c.String("settled"))
		if err != nil {
			return err
		}
		return report(c, d, func() { say("The deposit of %s from %s is %s.", usd(d.Amount), d.Wallet, d.State) })
	})
}
