package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/internal/x402"
)

const defaultLedgerRows = 20

func billingCommand() *cli.Command {
	return &cli.Command{
		Name:   "billing",
		Usage:  "show the balance, with its deposits and charges",
		Flags:  []cli.Flag{countFlag("limit", "list the latest `N`", fmt.Sprint(defaultLedgerRows, "; all with --json")), jsonFlag()},
		Action: inAccount(runBilling),
	}
}

type bill struct {
	*api.Balance
	Entries []api.LedgerEntry `json:"entries"`
}

func runBilling(c *cli.Context, memo *client.Client) (err error) {
	limit := c.Int("limit")
	if limit == 0 && !c.Bool("json") {
		limit = defaultLedgerRows
	}
	var b bill
	if b.Balance, err = memo.Balance(c.Context); err != nil {
		return err
	}
	if b.Entries, err = memo.Ledger(c.Context, limit); err != nil {
		return err
	}
	return report(c, b, b.show)
}

func (b bill) show() {
	if !b.Metered {
		say("This account is not metered.")
		return
	}
	field("wallet", b.Wallet)
	field("deposited", usd(b.Deposited))
	field("charged", usd(b.Charged))
	field("balance", describeBalance(b.Balance))
	for _, d := range b.Pending {
		field("pending", fmt.Sprintf("%s, sent %s, as deposit %s", usd(d.Amount), localMinute(d.Time), d.ID))
	}
	rows := [][]string{{"TIME", "WHAT", "AMOUNT", "BALANCE", "MEMBER OR TRANSACTION"}}
	for _, e := range b.Entries {
		what := e.Kind
		if e.Quantity > 1 {
			what = textfmt.Count(int(e.Quantity), e.Kind)
		}
		rows = append(rows, []string{localMinute(e.Time), what, usd(e.Amount), usd(e.Balance), e.Member + e.Transaction})
	}
	say("")
	showTable(say, rows)
	if n := len(b.Entries); n > 0 && b.Entries[n-1].Seq > 1 {
		tell("These are the latest %d of %s; --limit shows more.", n, textfmt.Number(int(b.Entries[0].Seq)))
	}
}

func usd(micros int64) string { return x402.Amount(micros).String() }

func describeBalance(b *api.Balance) string {
	switch {
	case b == nil:
		return ""
	case b.Low:
		return usd(b.Amount) + ", which is low; top up with `memo init --pay --usd N`"
	}
	return usd(b.Amount)
}
