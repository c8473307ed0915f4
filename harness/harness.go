// Package harness is what the memo command offers to an agent's harness: hooks, the
// MCP server, the status line, shortened output, and the work that they leave for
// later. Programs that use memo want the client and runner packages instead.
package harness

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/mcpserver"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/internal/home"
)

// MCPOptions configure an MCP server.
type MCPOptions = mcpserver.Options

// ServeMCP answers requests until in ends or ctx does. It starts even where memo is
// not set up, so that each tool can tell the agent what is missing.
func ServeMCP(ctx context.Context, options MCPOptions, in io.Reader, out io.Writer) error {
	return mcpserver.Serve(ctx, options, in, out)
}

// ShellAgent returns the agent whose shell has this environment, or the zero Agent for
// a person's. Dir is memo's folder, and terminal says whether the process has one.
func ShellAgent(dir string, getenv func(string) string, terminal bool) client.Agent {
	name, session, ok := dialect.ShellCaller(getenv, terminal)
	if !ok {
		return client.Agent{}
	}
	return meter.Agent(dir, name, session)
}

// joinedClone returns the clone around dir, or nil if there is none or it has not joined.
func joinedClone(dir string, getenv func(string) string) (*client.Clone, error) {
	clone, err := client.Locate(client.Options{Dir: dir, Getenv: getenv})
	if errors.Is(err, client.ErrNotRepo) || err == nil && !clone.Joined {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return clone, nil
}

// withDefaults fills in the options, and returns memo's folder.
func withDefaults(options *client.Options) (dir string, err error) {
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	if options.Notice == nil {
		options.Notice = func(string) {}
	}
	return home.Dir(options.Getenv)
}
