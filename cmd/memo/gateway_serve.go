package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
)

const (
	defaultListen = "127.0.0.1:7411"
	drainTimeout  = 10 * time.Second
)

func gatewayServeCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "serve the HTTP API until interrupted",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Usage: "listen on `ADDR`; with no host, on loopback", Value: defaultListen},
			dbFlag(),
			stringFlag("tls-cert", "serve HTTPS with the PEM certificate in `FILE`"),
			stringFlag("tls-key", "and its private key in `FILE`"),
			&cli.StringFlag{Name: "embeddings-url", Usage: "add semantic search through the OpenAI-compatible `URL`", EnvVars: []string{"MEMO_EMBEDDINGS_URL"}},
			&cli.StringFlag{Name: "embeddings-model", Usage: "and its `MODEL`", EnvVars: []string{"MEMO_EMBEDDINGS_MODEL"}},
		},
		Action: runGatewayServe,
	}
}

func runGatewayServe(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	listener, scheme, err := listen(c)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	path, err := databasePath(c)
	if err != nil {
		return err
	}
	logger := slog.New(slog.NewTextHandler(os.Stderr, nil))
	embeddings := gateway.Embeddings{URL: c.String("embeddings-url"), Model: c.String("embeddings-model"), Key: os.Getenv("MEMO_EMBEDDINGS_KEY")}
	g, err := gateway.Open(c.Context, gateway.Options{DB: path, Logger: logger, Embeddings: embeddings})
	if err != nil {
		return err
	}
	defer func() { _ = g.Close() }()
	go g.Work(c.Context)

	tell("Serving %s at %s://%s", g.Database(), scheme, listener.Addr())
	if address, ok := listener.Addr().(*net.TCPAddr); ok && scheme == "http" && !address.IP.IsLoopback() {
		warn("without --tls-cert and --tls-key, or a proxy that adds TLS, keys cross the network unencrypted")
	}
	return serveUntilDone(c.Context, listener, &http.Server{
		Handler:           g,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       5 * time.Minute,
		WriteTimeout:      5 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	})
}

func listen(c *cli.Context) (listener net.Listener, scheme string, err error) {
	host, port, err := net.SplitHostPort(c.String("listen"))
	if err != nil {
		return nil, "", usagef(c, "--listen takes HOST:PORT, such as %s", defaultListen)
	}
	if host == "" {
		host = "127.0.0.1" // every interface must be asked for by name
	}
	if c.IsSet("tls-cert") != c.IsSet("tls-key") {
		return nil, "", usagef(c, "--tls-cert and --tls-key go together")
	}
	var config *tls.Config
	if c.IsSet("tls-cert") {
		certificate, err := tls.LoadX509KeyPair(c.String("tls-cert"), c.String("tls-key"))
		if err != nil {
			return nil, "", fmt.Errorf("load the certificate: %w; give a PEM certificate and its key", err)
		}
		config = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	if listener, err = net.Listen("tcp", net.JoinHostPort(host, port)); err != nil {
		return nil, "", fmt.Errorf("%w; choose another address with --listen", err)
	}
	if config != nil {
		return tls.NewListener(listener, config), "https", nil
	}
	return listener, "http", nil
}

// serveUntilDone lets the requests under way finish.
func serveUntilDone(ctx context.Context, listener net.Listener, server *http.Server) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	return server.Shutdown(drain)
}
