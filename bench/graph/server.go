package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// server is a running `memo mcp`, with a real client.
type server struct {
	*client.Client
	cmd *exec.Cmd
}

func (b *bench) startServer(u user) (*server, error) {
	s := &server{cmd: u.command(b.memo, "mcp")}
	start := func(context.Context, string, []string, []string) (*exec.Cmd, error) { return s.cmd, nil }
	var err error
	if s.Client, err = client.NewStdioMCPClientWithOptions(b.memo, nil, nil, transport.WithCommandFunc(start)); err != nil {
		return nil, err
	}
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion, hello.Params.ClientInfo.Name = "2025-11-25", "bench"
	if _, err := s.Initialize(context.Background(), hello); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// retrieve times one call, and fails unless the answer has want.
func (s *server) retrieve(query, want string) (cost, error) {
	var call mcp.CallToolRequest
	call.Params.Name, call.Params.Arguments = "memo_retrieve", map[string]string{"query": query}
	start := time.Now()
	result, err := s.CallTool(context.Background(), call)
	wall := time.Since(start)
	if err != nil {
		return cost{}, err
	}
	if text := mcp.GetTextFromContent(result.Content[0]); result.IsError || !strings.Contains(text, want) {
		return cost{}, fmt.Errorf("the answer to %q lacks %q:\n%s", query, want, text)
	}
	return cost{wall: wall}, nil
}

// stop ends the server, and returns its peak memory.
func (s *server) stop() int64 {
	_ = s.Close()
	if s.cmd.ProcessState == nil {
		return 0
	}
	return costOf(s.cmd.ProcessState, 0).memory
}
