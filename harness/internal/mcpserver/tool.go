package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/internal/tools"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/tokens"
)

// grace is how long a call may go on after stdin closes, and a write after it is
// cancelled, so that no note is lost.
const grace = 3 * time.Second

func definition(t tools.Tool) mcp.Tool {
	d := mcp.NewToolWithRawSchema(t.Name, t.Description, t.Schema)
	if d.Annotations.ReadOnlyHint = new(true); t.Effect != tools.Reads {
		d.Annotations = mcp.ToolAnnotation{DestructiveHint: new(t.Effect == tools.Destroys), OpenWorldHint: new(false)}
	}
	return d
}

func (h *host) handler(t tools.Tool, conn *conn) server.ToolHandlerFunc {
	return func(request context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancel(context.WithoutCancel(request))
		defer cancel()
		cancelled := func() bool { return request.Err() != nil && h.background.Err() == nil && !conn.ended.Load() }
		defer context.AfterFunc(request, func() {
			if t.Effect == tools.Reads && cancelled() {
				cancel() // or notes that the agent never sees would count as served
			} else {
				time.AfterFunc(grace, cancel)
			}
		})()

		text, err := h.call(ctx, t, call)
		if cancelled() {
			return nil, context.Canceled // the notices wait for an answer that is read
		}
		if errors.Is(err, client.ErrUnreachable) || errors.Is(err, client.ErrNotJoined) {
			err = fmt.Errorf("%w. Tell the user, and carry on without memo", err)
		}
		if err != nil {
			return mcp.NewToolResultError(h.takeNotices() + err.Error()), nil
		}
		return mcp.NewToolResultText(h.takeNotices() + text), nil
	}
}

func (h *host) call(ctx context.Context, t tools.Tool, call mcp.CallToolRequest) (string, error) {
	arguments, err := json.Marshal(call.GetRawArguments())
	if err != nil {
		return "", err
	}
	memo, err := h.client(ctx)
	if err != nil {
		return "", err
	}
	defer h.working.Go(func() { _ = memo.Drain(h.background) }) // what fails stays queued
	agent := h.agent(ctx, call, memo.Clone())
	text, err := t.Run(ctx, memo.As(agent), arguments)
	if clone := memo.Clone(); clone != nil {
		_ = meter.BalanceOf(clone).Add(ctx, agent.Model, meter.Tally{Injected: h.cost(text)}) // the answer matters more than its count
	}
	return text, err
}

// cost is an answer's tokens and, the first time, those of the tools' definitions.
func (h *host) cost(answer string) int64 {
	h.counted.Do(func() {
		for _, t := range tools.All() {
			answer += "\n" + t.Name + " " + t.Description + string(t.Schema)
		}
	})
	return int64(tokens.Estimate(answer))
}

// agent says who is calling.
func (h *host) agent(ctx context.Context, call mcp.CallToolRequest, clone *client.Clone) client.Agent {
	agent := client.Agent{Name: "mcp", Unattended: true}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		agent.Name = cmp.Or(strings.TrimSuffix(session.GetClientInfo().Name, "-mcp-client"), agent.Name)
	}
	var meta map[string]any
	if call.Params.Meta != nil {
		meta = call.Params.Meta.AdditionalFields
	}
	agent.Session, agent.Model = dialect.MCPCaller(meta, h.options.Client.Getenv)
	agent.Session = cmp.Or(agent.Session, h.session)
	if clone != nil {
		agent.Session = journal.Current(clone.StateDir, agent.Session, h.started)
	}
	if dir, err := home.Dir(h.options.Client.Getenv); err == nil && agent.Model == "" {
		h.awaited.Do(func() { meter.Ledgers(dir).AwaitModel(agent.Session) })
		agent.Model = meter.Ledgers(dir).Model(agent.Session)
	}
	return agent
}
