package main

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/sandbox"
)

// server is a running `memo mcp`, with a real client.
type server struct {
	*client.Client
	cmd *exec.Cmd
}

func startServer(box *sandbox.Box) *server {
	s := &server{cmd: box.Command("", "memo", "mcp")}
	start := func(context.Context, string, []string, []string) (*exec.Cmd, error) { return s.cmd, nil }
	s.Client = must.Get(client.NewStdioMCPClientWithOptions("memo", nil, nil, transport.WithCommandFunc(start)))
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion, hello.Params.ClientInfo.Name = "2025-11-25", "bench"
	must.Get(s.Initialize(context.Background(), hello))
	return s
}

// retrieve times one call, and fails unless the answer has want.
func (s *server) retrieve(query, want string) process.Cost {
	var call mcp.CallToolRequest
	call.Params.Name, call.Params.Arguments = "memo_retrieve", map[string]string{"query": query}
	start := time.Now()
	result := must.Get(s.CallTool(context.Background(), call))
	wall := time.Since(start)
	text := mcp.GetTextFromContent(result.Content[0])
	must.Hold(!result.IsError && strings.Contains(text, want), "the answer to %q lacks %q:\n%s", query, want, text)
	return process.Cost{Wall: wall}
}

// stop ends the server, and returns its peak memory.
func (s *server) stop() int64 {
	_ = s.Close()
	if s.cmd.ProcessState == nil {
		return 0
	}
	return process.PeakMemory(s.cmd.ProcessState)
}
