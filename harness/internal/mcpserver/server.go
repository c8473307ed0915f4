// Package mcpserver serves memo's tools to an agent over the Model Context
// Protocol.
package mcpserver

import (
	"context"
	"errors"
	"io"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/tools"
)

// maxQueuedCalls is the most that mcp-go allows. Past its default of 100, it refuses calls.
const maxQueuedCalls = 10_000

// Options configure a server.
type Options struct {
	Client  client.Options
	Version string
	NoSync  bool // do not sync when HEAD has moved
}

// Serve answers requests until in ends or ctx does. It starts even where memo is
// not set up, so that each tool can tell the agent what is missing.
func Serve(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	h := newHost(ctx, options)
	defer h.close()
	conn, hooks := newConn(in, out), &server.Hooks{}
	hooks.AddOnRequestInitialization(conn.refuseCancelled)
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest, _ *mcp.ListToolsResult) {
		h.chargeListing(ctx)
	})
	s := server.NewMCPServer("memo", options.Version, server.WithHooks(hooks),
		server.WithInstructions(tools.Instructions), server.WithToolCapabilities(false), server.WithRecovery())
	for _, t := range tools.All() {
		s.AddTool(definition(t), h.handler(t, conn))
	}
	stdio := server.NewStdioServer(s)
	server.WithQueueSize(maxQueuedCalls)(stdio)
	stdio.SetErrorLogger(log.New(os.Stderr, "memo: ", 0))
	if err := stdio.Listen(ctx, conn, conn); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
