package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/memo/memo/internal/endpoint"
)

type anthropicClient struct {
	messages anthropic.MessageService
	adaptive sync.Map // the models that have refused a thinking budget
}

// newAnthropic makes the one service that is needed. Unlike the SDK's whole
// client, it takes no credential from the environment.
func newAnthropic(base *url.URL, key string) *anthropicClient {
	base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/v1") + "/"
	return &anthropicClient{messages: anthropic.NewMessageService(
		option.WithBaseURL(base.String()), option.WithAPIKey(key), option.WithHTTPClient(endpoint.Client()),
		option.WithMaxRetries(0), option.WithRequestTimeout(attemptTimeout),
		option.WithoutOpenTelemetry(), option.WithOpenTelemetryTracesContentMode(option.OpenTelemetryContentModeMetadataOnly),
	)}
}

func (c *anthropicClient) Complete(ctx context.Context, request *Request) (*Reply, error) {
	params, err := anthropicParams(request)
	if err != nil {
		return nil, err
	}
	if request.Thinking == 0 {
		return c.send(ctx, params)
	}
	if _, adaptive := c.adaptive.Load(request.Model); !adaptive {
		// Set as JSON, because the typed field makes the SDK print to stderr for some models.
		reply, err := c.send(ctx, params, option.WithJSONSet("thinking", anthropic.ThinkingConfigParamOfEnabled(int64(request.Thinking))))
		if e, ok := errors.AsType[*Error](err); !ok || e.Status != http.StatusBadRequest || !strings.Contains(e.Message, "thinking") {
			return reply, err
		}
		c.adaptive.Store(request.Model, true)
	}
	// Such a model's thinking is bounded only by max_tokens.
	params.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{}
	return c.send(ctx, params)
}

func (c *anthropicClient) send(ctx context.Context, params anthropic.MessageNewParams, options ...option.RequestOption) (*Reply, error) {
	var response *http.Response
	message, err := c.messages.New(ctx, params, append(options, option.WithResponseInto(&response))...)
	if e, ok := errors.AsType[*anthropic.Error](err); ok {
		return nil, refusal(e.StatusCode, e.Response.Header, []byte(e.RawJSON()))
	}
	switch {
	case response != nil && response.StatusCode != http.StatusOK:
		return nil, refusal(response.StatusCode, response.Header, nil)
	case err != nil:
		return nil, err
	case message == nil || message.StopReason == "":
		return nil, errors.New("the server's answer is not an Anthropic message; check ANTHROPIC_BASE_URL")
	}
	return anthropicReply(message), nil
}

func anthropicParams(r *Request) (anthropic.MessageNewParams, error) {
	params := anthropic.MessageNewParams{Model: r.Model, MaxTokens: int64(r.MaxTokens + r.Thinking), System: textBlocks(r.System)}
	for _, t := range r.Tools {
		var schema struct {
			Properties json.RawMessage `json:"properties"`
			Required   []string        `json:"required"`
		}
		schema.Properties = json.RawMessage("{}")
		if err := json.Unmarshal(t.Schema, &schema); err != nil {
			return params, fmt.Errorf("the schema of the tool %s: %w", t.Name, err)
		}
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: t.Name, Description: anthropic.String(t.Description),
			InputSchema: anthropic.ToolInputSchemaParam{Properties: schema.Properties, Required: schema.Required},
		}})
	}
	if r.TextOnly && len(r.Tools) > 0 {
		none := anthropic.NewToolChoiceNoneParam()
		params.ToolChoice.OfNone = &none
	}
	for _, m := range r.Messages {
		params.Messages = append(params.Messages, anthropicMessage(m))
	}
	return params, nil
}

func anthropicMessage(m Message) anthropic.MessageParam {
	if native, ok := m.native.(anthropic.MessageParam); ok {
		return native
	}
	var content []anthropic.ContentBlockParamUnion
	for _, r := range m.Results {
		block := anthropic.NewToolResultBlock(r.CallID, r.Text, r.Failed)
		block.OfToolResult.CacheControl = breakpoint(r.Cache)
		content = append(content, block)
	}
	for _, text := range textBlocks(m.Blocks) {
		content = append(content, anthropic.ContentBlockParamUnion{OfText: &text})
	}
	if m.Assistant {
		return anthropic.NewAssistantMessage(content...)
	}
	return anthropic.NewUserMessage(content...)
}

func textBlocks(blocks []Block) (params []anthropic.TextBlockParam) {
	for _, b := range blocks {
		if b.Text != "" {
			params = append(params, anthropic.TextBlockParam{Text: b.Text, CacheControl: breakpoint(b.Cache)})
		}
	}
	return params
}

func breakpoint(cache bool) (control anthropic.CacheControlEphemeralParam) {
	if cache {
		return anthropic.NewCacheControlEphemeralParam()
	}
	return control
}

func anthropicReply(m *anthropic.Message) *Reply {
	hour := m.Usage.CacheCreation.Ephemeral1hInputTokens
	reply := &Reply{Message: Message{Assistant: true}, Stop: Finished, Usage: Usage{
		Input: int(m.Usage.InputTokens), Output: int(m.Usage.OutputTokens), CacheRead: int(m.Usage.CacheReadInputTokens),
		// A proxy may give the total of cache writes without its parts.
		CacheWrite5m: int(max(m.Usage.CacheCreation.Ephemeral5mInputTokens, m.Usage.CacheCreationInputTokens-hour)),
		CacheWrite1h: int(hour), Speed: string(m.Usage.Speed),
	}}
	var verbatim []anthropic.ContentBlockParamUnion // the SDK's own copy would drop what a proxy adds
	for i := range m.Content {
		block := &m.Content[i]
		switch block.Type {
		case "text":
			if strings.TrimSpace(block.Text) == "" {
				continue // Anthropic writes such blocks, but refuses them
			}
			reply.Blocks = append(reply.Blocks, Block{Text: block.Text})
		case "tool_use":
			reply.Calls = append(reply.Calls, Call{ID: block.ID, Name: block.Name, Arguments: block.Input})
			reply.Stop = WantsTool
		}
		verbatim = append(verbatim, param.Override[anthropic.ContentBlockParamUnion](json.RawMessage(block.RawJSON())))
	}
	reply.native = anthropic.NewAssistantMessage(verbatim...)
	switch m.StopReason {
	case anthropic.StopReasonMaxTokens, anthropic.StopReasonModelContextWindowExceeded, anthropic.StopReasonPauseTurn:
		reply.Stop = CutOff
	case anthropic.StopReasonRefusal:
		reply.Stop = Refused
	}
	return reply
}
