package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
)

const (
	defaultListen    = "127.0.0.1:7411"
	defaultRateLimit = 12_000
	drainTimeout     = 20 * time.Second
)

func gatewayServeCommand() *cli.Command {
	return &cli.Command{
		Name:        "serve",
		Usage:       "serve the HTTP API until interrupted",
		Description: "To admit the first member, run `memo gateway invite --account NAME` on the same database.",
		Flags: append([]cli.Flag{
			settingFlag("listen", defaultListen, "listen on `ADDR`; with no host, on loopback"),
			dbFlag(),
			settingFlag("tls-cert", "", "serve HTTPS with the PEM certificate in `FILE`"),
			settingFlag("tls-key", "", "read that certificate's private key from `FILE`"),
			settingFlag("trusted-proxies", "", "believe X-Forwarded-For from these `ADDRESSES`, such as 127.0.0.1,10.0.0.0/8"),
			settingFlag("metrics-listen", "", "serve Prometheus metrics, without a key, on `ADDR`"),
			settingFlag("log-format", "text", "log as `FORMAT`: text or json"),
			settingFlag("log-level", "info", "log from `LEVEL` up: debug, info, warn or error"),
			&cli.IntFlag{Name: "rate-limit", Value: defaultRateLimit, Usage: "allow each key `N` requests a minute; 0 for no limit", EnvVars: settingEnv("rate-limit")},
			&cli.DurationFlag{Name: "stop-delay", Usage: "when told to stop, fail /readyz but go on serving for `DURATION`", EnvVars: settingEnv("stop-delay")},
			&cli.StringFlag{Name: "embeddings-url", Usage: "add semantic search through the OpenAI-compatible `URL`", EnvVars: []string{"MEMO_EMBEDDINGS_URL"}},
			&cli.StringFlag{Name: "embeddings-model", Usage: "ask that server for the embeddings of `MODEL`", EnvVars: []string{"MEMO_EMBEDDINGS_MODEL"}},
		}, paymentFlags()...),
		Action: runGatewayServe,
	}
}

func runGatewayServe(c *cli.Context) error {
	options, err := serveOptions(c)
	if err != nil {
		return err
	}
	listener, scheme, err := listenForAPI(c)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	options.Served = true
	g, err := gateway.Open(c.Context, options)
	if err != nil {
		return err
	}
	defer func() { _ = g.Close() }()
	var metricsURL string
	if address := c.String("metrics-listen"); address != "" {
		metricsListener, err := listen(c, "metrics-listen", address)
		if err != nil {
			return err
		}
		server := newServer(g.Metrics(), options.Logger)
		defer func() { _ = server.Close() }()
		go func() { _ = server.Serve(metricsListener) }() // it fails only once closed
		metricsURL = "http://" + metricsListener.Addr().String() + "/metrics"
	}
	announce(c, options.Logger, g.Database(), scheme+"://"+listener.Addr().String(), metricsURL)
	if address, ok := listener.Addr().(*net.TCPAddr); ok && scheme == "http" && !address.IP.IsLoopback() {
		options.Logger.Warn("without --tls-cert and --tls-key, or a proxy that adds TLS, keys cross the network unencrypted")
	}
	logPayments(options.Logger, options.Payments)
	return serveUntilDone(c, g, listener, options.Logger)
}

func announce(c *cli.Context, logger *slog.Logger, db, url, metricsURL string) {
	if c.String("log-format") == "json" {
		logger.Info("serving", "db", db, "url", url, "metrics", metricsURL, "version", c.App.Version)
		return
	}
	if tell("Serving %s at %s", db, url); metricsURL != "" {
		tell("Metrics are at %s", metricsURL)
	}
}

func listen(c *cli.Context, flag, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, usagef(c, "--%s takes HOST:PORT, such as %s", flag, defaultListen)
	}
	// Every interface must be asked for by name.
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --%s", err, flag)
	}
	return listener, nil
}

func listenForAPI(c *cli.Context) (listener net.Listener, scheme string, err error) {
	address, certFile, keyFile := cmp.Or(c.String("listen"), defaultListen), c.String("tls-cert"), c.String("tls-key")
	if (certFile == "") != (keyFile == "") {
		return nil, "", usagef(c, "--tls-cert and --tls-key go together")
	}
	if certFile == "" {
		listener, err = listen(c, "listen", address)
		return listener, "http", err
	}
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, "", fmt.Errorf("load the certificate: %w; give a PEM certificate and its key", err)
	}
	if listener, err = listen(c, "listen", address); err != nil {
		return nil, "", err
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}), "https", nil
}

func newServer(handler http.Handler, logger *slog.Logger) *http.Server {
	return &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second, // the gateway extends it for a body that keeps coming
		WriteTimeout:      10 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
}

// serveUntilDone lets the requests under way finish.
func serveUntilDone(c *cli.Context, g *gateway.Gateway, listener net.Listener, logger *slog.Logger) error {
	var working sync.WaitGroup
	defer working.Wait()
	work, stopWork := context.WithCancel(c.Context)
	defer stopWork()
	working.Go(func() { g.Work(work) })

	server, failed := newServer(g, logger), make(chan error, 1)
	defer func() { _ = server.Close() }()
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-c.Done():
	}
	g.Retire()
	logger.Info("stopping")
	time.Sleep(c.Duration("stop-delay"))
	drain, cancel := context.WithTimeout(context.WithoutCancel(c.Context), drainTimeout)
	defer cancel()
	if err := server.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	logger.Warn("requests that had not finished were cut off", "after", drainTimeout)
	return nil
}
