package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/memo/memo/internal/dbtest"
)

// person runs the built binary in one folder, with a HOME of their own and
// nothing else from this machine's environment.
type person struct {
	t   *testing.T
	dir string
	env []string
}

func newPerson(t *testing.T, dir string) person {
	home := t.TempDir()
	t.Cleanup(func() { awaitWorker(home) })
	return person{t, dir, []string{"HOME=" + home, "PATH=" + searchPath(t)}}
}

func (p person) in(dir string, env ...string) person {
	return person{p.t, dir, append(env, p.env...)}
}

func (p person) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

func (p person) run(args ...string) string {
	p.t.Helper()
	var stderr bytes.Buffer
	cmd := p.command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("memo %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}

// decoded runs a command with --json.
func decoded[T any](p person, args ...string) (value T) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.run(append(args, "--json")...)), &value); err != nil {
		p.t.Fatal(err)
	}
	return value
}

// serveGateway runs `memo gateway serve` until the test ends, and returns its URL
// and a way to make invites.
func serveGateway(t *testing.T, flags ...string) (url string, invite func() string) {
	t.Helper()
	operator := newPerson(t, t.TempDir())
	db := dbtest.New(t)
	cmd := operator.command(append([]string{"gateway", "serve", "--listen", ":0", "--db", db}, flags...)...)
	log, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			t.Errorf("the gateway did not stop cleanly: %v", err)
		}
	})
	lines := bufio.NewScanner(log)
	lines.Scan()
	_, url, found := strings.Cut(lines.Text(), " at ")
	if !found || !strings.Contains(url, "://127.0.0.1:") {
		t.Fatalf("the gateway is not on loopback: %q", lines.Text())
	}
	go func() {
		for lines.Scan() {
			continue // a full pipe would stall the gateway
		}
	}()
	return url, func() string {
		return strings.TrimSpace(operator.run("gateway", "invite", "--db", db, "--account", "acme"))
	}
}

// agent is a real MCP client of `memo mcp`.
type agent struct {
	t *testing.T
	*mcpclient.Client
}

func (p person) agent() agent {
	p.t.Helper()
	start := func(context.Context, string, []string, []string) (*exec.Cmd, error) { return p.command("mcp"), nil }
	c, err := mcpclient.NewStdioMCPClientWithOptions(binary, nil, nil, transport.WithCommandFunc(start))
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _ = c.Close() })
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion, hello.Params.ClientInfo.Name = "2025-11-25", "test-agent"
	if _, err := c.Initialize(p.t.Context(), hello); err != nil {
		p.t.Fatal(err)
	}
	return agent{p.t, c}
}

// try calls a tool with JSON arguments, and reports whether it succeeded.
func (a agent) try(tool, arguments string) (text string, ok bool) {
	a.t.Helper()
	var call mcp.CallToolRequest
	call.Params.Name, call.Params.Arguments = tool, json.RawMessage(arguments)
	result, err := a.CallTool(a.t.Context(), call)
	if err != nil {
		a.t.Fatalf("%s: %v", tool, err)
	}
	return mcp.GetTextFromContent(result.Content[0]), !result.IsError
}

// expect calls a tool, and checks its outcome and a part of its answer.
func (a agent) expect(wantOK bool, want, tool, arguments string) string {
	a.t.Helper()
	text, ok := a.try(tool, arguments)
	if ok != wantOK || !strings.Contains(text, want) {
		a.t.Fatalf("%s %s: ok=%v, want %v and %q in:\n%s", tool, arguments, ok, wantOK, want, text)
	}
	return text
}

// later returns a way to run a command from any goroutine.
func (p person) later(args ...string) func() error {
	return func() error {
		if out, err := p.command(args...).CombinedOutput(); err != nil {
			return fmt.Errorf("memo %s: %w\n%s", strings.Join(args, " "), err, out)
		}
		return nil
	}
}
