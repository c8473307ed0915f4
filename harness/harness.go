// Package harness is what the memo command offers to an agent's harness: hooks, the
// MCP server, the status line, shortened output, and the work that they leave for
// later. Programs that use memo want the client and runner packages instead.
package harness

import (
	"context"
	"io"
	"os"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/hooks"
	"github.com/memo/memo/harness/internal/mcpserver"
	"github.com/memo/memo/internal/home"
)

// HookOptions say which hook runs.
type HookOptions struct {
	Event   string // the harness's own name for it
	Harness string // "claude" or "codex"; if empty, the payload tells
	Plugin  bool   // it gives way to the hooks that init wired
	Version string
	Getenv  func(string) string
}

// Hook reads an event's payload from in and writes the reply, if any, to out. It
// never fails: what goes wrong is logged. It leaves work that outlasts the event's
// limit behind, so the process must then exit.
func Hook(ctx context.Context, options HookOptions, in io.Reader, out io.Writer) {
	hooks.Run(ctx, hooks.Options(options), in, out)
}

// MCPOptions configure an MCP server.
type MCPOptions struct {
	Client  client.Options
	Version string
	NoSync  bool // do not sync when HEAD has moved
}

// ServeMCP answers requests until in ends or ctx does. It starts even where memo is
// not set up, so that each tool can tell the agent what is missing.
func ServeMCP(ctx context.Context, options MCPOptions, in io.Reader, out io.Writer) error {
	return mcpserver.Serve(ctx, mcpserver.Options(options), in, out)
}

// settle fills in the options' defaults, and finds memo's folder.
func settle(options *client.Options) (dir string, err error) {
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	if options.Notice == nil {
		options.Notice = func(string) {}
	}
	return home.Dir(options.Getenv)
}
