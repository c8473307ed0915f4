// Package tools holds what an agent can do with memo, whether a harness calls
// it over MCP or the runner does.
package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/memo/memo/client"
)

// Tool is one tool's definition, and what it does.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
	Effect            Effect
	Run               func(ctx context.Context, memo *client.Client, arguments json.RawMessage) (string, error)
}

// Effect is what a tool does to the workspace. Harnesses go by it when they
// decide whether to ask the user.
type Effect int

// The effects.
const (
	Reads Effect = iota
	Writes
	Destroys
)

// All returns memo's tools.
func All() []Tool {
	return []Tool{
		contextTool(),
		Note(func(*client.Written) {}),
		retrieveTool(),
		searchTool(),
		getTool(),
		updateTool(),
		deleteTool(),
		profileTool(),
		statsTool(),
	}
}

// New takes the JSON of a schema's properties, written by hand because every
// request to a model carries it.
func New[A any](name, description string, e Effect, properties string, required []string,
	run func(context.Context, *client.Client, A) (string, error),
) Tool {
	schema, err := json.Marshal(struct {
		Type       string          `json:"type"`
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required,omitempty"`
	}{"object", json.RawMessage("{" + properties + "}"), required})
	if err != nil {
		panic(fmt.Sprintf("the schema of %s: %v", name, err))
	}
	return Tool{name, description, schema, e, func(ctx context.Context, memo *client.Client, raw json.RawMessage) (string, error) {
		var arguments A
		if err := decode(raw, &arguments); err != nil {
			return "", fmt.Errorf("%w; call %s again as its schema says", err, name)
		}
		return run(ctx, memo, arguments)
	}}
}
