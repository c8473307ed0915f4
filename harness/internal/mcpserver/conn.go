package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
)

// A conn is the line to the harness. It withholds the answer to a cancelled
// request, which mcp-go would send: some harnesses drop a server that answers an
// id they have forgotten.
type conn struct {
	in     *bufio.Reader
	unread []byte // the rest of the last line
	ended  atomic.Bool
	out    io.Writer

	mu        sync.Mutex
	cancelled map[string]bool // has each request that is not yet answered
}

func newConn(in io.Reader, out io.Writer) *conn {
	return &conn{in: bufio.NewReader(in), out: out, cancelled: map[string]bool{}}
}

type message struct {
	ID     mcp.RequestId
	Method mcp.MCPMethod
	Params struct{ RequestID mcp.RequestId }
}

// parse returns what it can: mcp-go answers a malformed line.
func parse(line []byte) (m message) {
	_ = json.Unmarshal(line, &m)
	return m
}

func (c *conn) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		var err error
		if c.unread, err = c.in.ReadBytes('\n'); len(c.unread) == 0 {
			c.ended.Store(true)
			return 0, err
		}
		c.track(parse(c.unread))
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *conn) track(m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m.Method == mcp.MethodNotificationCancelled {
		if _, open := c.cancelled[m.Params.RequestID.String()]; open {
			c.cancelled[m.Params.RequestID.String()] = true
		}
	} else if m.Method != "" && !m.ID.IsNil() {
		c.cancelled[m.ID.String()] = false
	}
}

// Write is given one whole message at a time.
func (c *conn) Write(line []byte) (int, error) {
	if m := parse(line); m.Method == "" && c.settle(m.ID) {
		return len(line), nil
	}
	return c.out.Write(line)
}

func (c *conn) settle(id mcp.RequestId) (cancelled bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.cancelled, id.String())
	return c.cancelled[id.String()]
}

// refuseCancelled keeps a request that was cancelled in the queue from running.
func (c *conn) refuseCancelled(_ context.Context, id, _ any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cancelled[mcp.NewRequestId(id).String()] {
		return context.Canceled
	}
	return nil
}
