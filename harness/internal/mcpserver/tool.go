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
	"github.com/memo/memo/harness/internal/calls"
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
	arguments = dialect.MCPArguments(arguments)
	var meta map[string]any
	if call.Params.Meta != nil {
		meta = call.Params.Meta.AdditionalFields
	}
	caller := h.caller(meta, dialect.MCPSignature(t.Name, arguments))
	memo, release, err := h.client(ctx, caller)
	if t.Name == tools.Retrieve && errors.Is(err, client.ErrNotJoined) {
		memo, release, err = h.checkout(caller).forCode().client(ctx)
	}
	if err != nil {
		return "", err
	}
	defer h.working.Go(func() {
		defer release()
		_ = memo.Drain(h.background) // what fails stays queued
	})
	agent := h.agent(ctx, meta, caller, memo.Clone())
	text, err := t.Run(ctx, memo.As(agent), arguments)
	if clone := memo.Clone(); clone != nil && err != nil {
		h.charge(ctx, clone, agent.Model, err.Error())
	} else if clone != nil {
		h.charge(ctx, clone, agent.Model, text)
	}
	return text, err
}

// charge counts an answer's tokens and, the first time, the fixed ones.
func (h *host) charge(ctx context.Context, clone *client.Clone, model, answer string) {
	cost := meter.Tally{Injected: int64(tokens.Estimate(answer))}
	h.counted.Do(func() { cost.Injected += tools.FixedTokens() })
	_ = meter.BalanceOf(clone).Add(ctx, model, cost) // the answer matters more than its count
}

// chargeListing counts the fixed tokens of a session that may never call a tool.
func (h *host) chargeListing(ctx context.Context) {
	if h.options.NoSync || h.clone == nil || !h.clone.Joined { // doctor's listing reaches no model
		return
	}
	session, _ := dialect.MCPCaller(nil, h.options.Client.Getenv)
	h.charge(ctx, h.clone, meter.Ledgers(h.clone.Home()).Model(session), "")
}

// caller is zero unless a hook has announced the call.
func (h *host) caller(meta map[string]any, signature string) calls.Caller {
	dir, err := home.Dir(h.options.Client.Getenv)
	if err != nil {
		return calls.Caller{}
	}
	if id := dialect.MCPCallID(meta); id != "" {
		session, _ := dialect.MCPCaller(meta, h.options.Client.Getenv)
		return calls.In(dir).TakeCaller(id, session)
	}
	if h.clone == nil {
		return calls.Caller{}
	}
	return calls.In(dir).TakeSigned(signature, h.clone.CommonDir, h.clone.Root)
}

// agent says who is calling.
func (h *host) agent(ctx context.Context, meta map[string]any, caller calls.Caller, clone *client.Clone) client.Agent {
	agent := client.Agent{Name: "mcp", Unattended: true}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		agent.Name = cmp.Or(strings.TrimSuffix(session.GetClientInfo().Name, "-mcp-client"), agent.Name)
	}
	agent.Session, agent.Model = dialect.MCPCaller(meta, h.options.Client.Getenv)
	agent.Session = cmp.Or(agent.Session, h.session)
	if clone != nil {
		agent.Session = journal.Current(clone.StateDir, agent.Session, h.started)
	}
	agent.Session, agent.Model = cmp.Or(caller.Session, agent.Session), cmp.Or(caller.Model, agent.Model)
	if dir, err := home.Dir(h.options.Client.Getenv); err == nil && agent.Model == "" {
		h.awaited.Do(func() { meter.Ledgers(dir).AwaitModel(agent.Session) })
		agent.Model = meter.Ledgers(dir).Model(agent.Session)
	}
	return agent
}
