package main

import (
	"cmp"
	"log/slog"
	"net/netip"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
)

// settingEnv names the variable that stands for a flag: MEMO_GATEWAY_TLS_CERT.
func settingEnv(flag string) []string {
	return []string{"MEMO_GATEWAY_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))}
}

func settingFlag(name, value, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Value: value, Usage: usage, EnvVars: settingEnv(name)}
}

func serveOptions(c *cli.Context) (options gateway.Options, err error) {
	options.Embeddings = gateway.Embeddings{URL: c.String("embeddings-url"), Model: c.String("embeddings-model"), Key: os.Getenv("MEMO_EMBEDDINGS_KEY")}
	if options.RateLimit = c.Int("rate-limit"); options.RateLimit < 0 {
		return options, usagef(c, "--rate-limit cannot be negative; 0 is no limit")
	}
	for _, text := range strings.Fields(strings.ReplaceAll(c.String("trusted-proxies"), ",", " ")) {
		prefix, err := netip.ParsePrefix(text)
		if addr, addrErr := netip.ParseAddr(text); addrErr == nil {
			prefix, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return options, usagef(c, "--trusted-proxies: %q is neither an address nor a network such as 10.0.0.0/8", text)
		}
		options.TrustedProxies = append(options.TrustedProxies, prefix)
	}
	if options.Logger, err = newLogger(c); err != nil {
		return options, err
	}
	if options.Payments, err = paymentsFrom(c); err != nil {
		return options, err
	}
	options.DB, err = databaseName(c)
	return options, err
}

func newLogger(c *cli.Context) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(cmp.Or(c.String("log-level"), "info"))) != nil {
		return nil, usagef(c, "--log-level is debug, info, warn or error")
	}
	switch options := (&slog.HandlerOptions{Level: level}); c.String("log-format") {
	case "text", "":
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	}
	return nil, usagef(c, "--log-format is text or json")
}
