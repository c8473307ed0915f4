package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/x402"
)

func pricesCommand() *cli.Command {
	return &cli.Command{
		Name:   "prices",
		Usage:  "show what a gateway charges a wallet's account; needs no key",
		Flags:  []cli.Flag{stringFlag("gateway", "ask the gateway at `URL` instead of this clone's"), jsonFlag()},
		Action: runPrices,
	}
}

func runPrices(c *cli.Context) error {
	terms, err := client.Prices(c.Context, clientOptions(c), c.String("gateway"))
	if err != nil {
		return err
	}
	return report(c, terms, func() {
		field("network", describeNetwork(terms.Network))
		field("payee", terms.PayTo)
		field("deposit", usd(terms.MinDeposit)+" to "+usd(terms.MaxDeposit))
		field("write", usd(terms.Prices.Write))
		field("lens", usd(terms.Prices.Lens))
		field("search", usd(terms.Prices.Search))
		field("sync", usd(terms.Prices.Sync))
	})
}

func describeNetwork(id string) string {
	if network, err := x402.FindNetwork(id); err == nil {
		return network.String()
	}
	return id
}
