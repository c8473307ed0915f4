package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
)

const (
	initializeRequest = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"memo-doctor","version":"1"}}}`
	initializedNotice = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	listToolsRequest  = `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`
)

type tool struct{ Name string }

type reply struct {
	ID     int
	Method string // set if the server is asking, not replying
	Result struct{ Tools []tool }
	Error  *struct{ Message string }
}

// listTools starts an MCP server, asks for its tools and lets it exit. Unlike a
// client library, it fails on stray output, as harnesses may.
func listTools(ctx context.Context, cmd *exec.Cmd) (detail string, err error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return "", err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
	replies := json.NewDecoder(stdout)
	last, err := exchange(stdin, replies, 1, initializeRequest)
	if err == nil {
		last, err = exchange(stdin, replies, 2, initializedNotice+"\n"+listToolsRequest)
	}
	_ = stdin.Close()
	if err := cmp.Or(err, cmd.Wait()); err != nil {
		return "", err
	}
	if !slices.Contains(last.Result.Tools, tool{"memo_context"}) {
		return "", errors.New("the server does not offer memo_context")
	}
	return fmt.Sprintf("offers %d tools", len(last.Result.Tools)), nil
}

func exchange(w io.Writer, replies *json.Decoder, id int, request string) (reply, error) {
	_, _ = fmt.Fprintln(w, request) // a server that is gone shows in the read
	for {
		var r reply
		switch err := replies.Decode(&r); {
		case errors.Is(err, io.EOF):
			return r, errors.New("the server exited without an answer")
		case err != nil:
			return r, fmt.Errorf("the server's output is not MCP: %w", err)
		case r.Error != nil:
			return r, fmt.Errorf("the server refused: %s", printable(r.Error.Message))
		case r.ID == id && r.Method == "":
			return r, nil
		}
	}
}
