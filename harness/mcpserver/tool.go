package mcpserver

import (
	"bytes"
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
	"github.com/memo/memo/harness/meter"
	"github.com/memo/memo/internal/home"
)

// grace lets a call finish after stdin has closed, so that a last note is not lost.
const grace = 3 * time.Second

// tool is one tool's definition, and what it does.
type tool struct {
	definition mcp.Tool
	run        func(ctx context.Context, memo *client.Client, arguments json.RawMessage) (string, error)
}

// effect is what a tool does to the workspace. Harnesses go by it when they
// decide whether to ask the user.
type effect int

const (
	reads effect = iota
	writes
	destroys
)

// newTool takes the JSON of its schema's properties, written by hand because
// every request to a model carries it.
func newTool[A any](name, description string, e effect, properties string, required []string,
	run func(context.Context, *client.Client, A) (string, error),
) tool {
	schema, err := json.Marshal(struct {
		Type       string          `json:"type"`
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required,omitempty"`
	}{"object", json.RawMessage("{" + properties + "}"), required})
	if err != nil {
		panic(fmt.Sprintf("the schema of %s: %v", name, err))
	}
	definition := mcp.NewToolWithRawSchema(name, description, schema)
	if definition.Annotations.ReadOnlyHint = new(true); e != reads {
		definition.Annotations = mcp.ToolAnnotation{DestructiveHint: new(e == destroys), OpenWorldHint: new(false)}
	}
	return tool{definition, func(ctx context.Context, memo *client.Client, raw json.RawMessage) (string, error) {
		var arguments A
		if err := decode(raw, &arguments); err != nil {
			return "", fmt.Errorf("%w; call %s again as its schema says", err, name)
		}
		return run(ctx, memo, arguments)
	}}
}

// decode refuses unknown arguments, since a misspelt "private" or "evidence"
// must not pass in silence.
func decode(raw json.RawMessage, arguments any) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(arguments)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the argument %q cannot be a JSON %s", mismatch.Field, mismatch.Value)
	} else if err != nil {
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "there is no argument", 1))
	}
	return nil
}

// list is an array of strings, which models sometimes send as one string.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	if json.Unmarshal([]byte(one), (*[]string)(l)) != nil && one != "" {
		*l = list{one}
	}
	return nil
}

func (h *host) handler(t tool) server.ToolHandlerFunc {
	return func(request context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithCancel(context.WithoutCancel(request))
		defer cancel()
		defer context.AfterFunc(request, func() { time.AfterFunc(grace, cancel) })()

		text, err := h.call(ctx, t, call)
		if errors.Is(err, client.ErrUnreachable) || errors.Is(err, client.ErrNotJoined) {
			err = fmt.Errorf("%w. Tell the user, and carry on without memo", err)
		}
		if err != nil {
			return mcp.NewToolResultError(h.takeNotices() + err.Error()), nil
		}
		return mcp.NewToolResultText(h.takeNotices() + text), nil
	}
}

func (h *host) call(ctx context.Context, t tool, call mcp.CallToolRequest) (string, error) {
	arguments, err := json.Marshal(call.GetRawArguments())
	if err != nil {
		return "", err
	}
	memo, err := h.client(ctx)
	if err != nil {
		return "", err
	}
	defer h.working.Go(func() { _ = memo.Drain(h.background) }) // what fails stays queued
	return t.run(ctx, memo.As(h.agent(ctx, call)), arguments)
}

// agent says who is calling. Codex names its session on each call, and Claude
// Code in the environment.
func (h *host) agent(ctx context.Context, call mcp.CallToolRequest) client.Agent {
	agent := client.Agent{Name: "mcp", Unattended: true}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		agent.Name = cmp.Or(strings.TrimSuffix(session.GetClientInfo().Name, "-mcp-client"), agent.Name)
	}
	if meta := call.Params.Meta; meta != nil {
		agent.Session, _ = meta.AdditionalFields["sessionId"].(string)
		turn, _ := meta.AdditionalFields["x-codex-turn-metadata"].(map[string]any)
		agent.Model, _ = turn["model"].(string)
	}
	agent.Session = cmp.Or(agent.Session, h.options.Client.Getenv("CLAUDE_CODE_SESSION_ID"), h.session)
	if dir, err := home.Dir(h.options.Client.Getenv); err == nil && agent.Model == "" {
		agent.Model = meter.Ledgers(dir).Model(agent.Session)
	}
	return agent
}
