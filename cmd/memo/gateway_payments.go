package main

import (
	"cmp"
	"log/slog"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/x402"
)

// amountSetting is a flag that takes dollars.
type amountSetting struct {
	flag, usage, fallback string
	into                  *int64
}

func amountSettings(p *gateway.Payments) []amountSetting {
	return []amountSetting{
		{"min-deposit", "take deposits of at least `USD`", "0.01", &p.MinDeposit},
		{"max-deposit", "take deposits of at most `USD`", "100", &p.MaxDeposit},
		{"price-write", "charge `USD` for a note that is stored, imported or reworded", "0.001", &p.Prices.Write},
		{"price-lens", "charge `USD` for a lens", "0.002", &p.Prices.Lens},
		{"price-search", "charge `USD` for a search", "0.001", &p.Prices.Search},
		{"price-sync", "charge `USD` for the graph of a commit", "0.01", &p.Prices.Sync},
	}
}

func paymentFlags() []cli.Flag {
	const category = "Payments, which are off without --pay-to, --facilitator and --network"
	flag := func(name, usage, fallback string) cli.Flag {
		return &cli.StringFlag{Name: name, Usage: usage, Value: fallback, Category: category, EnvVars: settingEnv(name)}
	}
	flags := []cli.Flag{
		flag("pay-to", "take deposits of USDC at `ADDRESS`", ""),
		flag("facilitator", "settle them through the x402 facilitator at `URL`, with MEMO_FACILITATOR_KEY if it is set, or for Coinbase's with CDP_API_KEY_ID and CDP_API_KEY_SECRET", ""),
		flag("network", "take them on the network `CAIP2`: eip155:8453 (Base) or eip155:84532 (Base Sepolia)", ""),
		flag("public-url", "the `URL` that clients use; wallets need it beyond loopback", ""),
		flag("chain-rpc", "ask the node at `URL` about deposits whose outcome is unknown", ""),
	}
	for _, s := range amountSettings(&gateway.Payments{}) {
		flags = append(flags, flag(s.flag, s.usage, s.fallback))
	}
	return flags
}

// paymentsFrom is nil if no flag asks for payments.
func paymentsFrom(c *cli.Context) (*gateway.Payments, error) {
	if !slices.ContainsFunc(paymentFlags(), func(f cli.Flag) bool { return c.IsSet(f.Names()[0]) && c.String(f.Names()[0]) != "" }) {
		return nil, nil
	}
	for _, name := range []string{"pay-to", "facilitator", "network"} {
		if c.String(name) == "" {
			return nil, usagef(c, "--%s is missing; payments need --pay-to, --facilitator and --network", name)
		}
	}
	p := &gateway.Payments{
		PayTo: c.String("pay-to"), Network: c.String("network"), PublicURL: c.String("public-url"),
		Facilitator: c.String("facilitator"), FacilitatorKey: os.Getenv("MEMO_FACILITATOR_KEY"),
		CoinbaseKeyID: os.Getenv("CDP_API_KEY_ID"), CoinbaseKeySecret: os.Getenv("CDP_API_KEY_SECRET"),
		ChainRPC: c.String("chain-rpc"),
	}
	for _, s := range amountSettings(p) {
		amount, err := x402.ParseUSD(cmp.Or(c.String(s.flag), s.fallback))
		if err != nil {
			return nil, usagef(c, "--%s: %v", s.flag, err)
		}
		*s.into = int64(amount)
	}
	return p, nil
}

func logPayments(logger *slog.Logger, p *gateway.Payments) {
	if p == nil {
		return
	}
	logger.Info("taking USDC", "network", describeNetwork(p.Network), "pay_to", p.PayTo)
	if p.PublicURL == "" {
		logger.Warn("without --public-url, only clients on this machine can pay")
	}
	if p.ChainRPC == "" {
		logger.Warn("without --chain-rpc, a deposit whose answer from the facilitator is lost waits for `memo gateway deposits resolve`")
	}
}
