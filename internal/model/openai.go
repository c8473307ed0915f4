package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/memo/memo/internal/endpoint"
)

const maxResponse = 32 << 20

type openAIClient struct {
	server endpoint.Endpoint
	// newLimit is set once the server has asked for max_completion_tokens, which
	// local servers do not all know.
	newLimit atomic.Bool
}

// newOpenAI takes the base URL with or without /v1 or /v1/chat/completions.
func newOpenAI(base *url.URL, key string) *openAIClient {
	base.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions"), "/v1")
	return &openAIClient{server: endpoint.Endpoint{URL: base.JoinPath("chat/completions").String(), Key: key}}
}

type chatMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []chatCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	Refusal    string     `json:"refusal,omitempty"`
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name string `json:"name"`
		// Arguments is a string of JSON, or from some servers the object itself.
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

type chatCompletion struct {
	Choices []struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		PromptTokens     int `json:"prompt_tokens"`
		CompletionTokens int `json:"completion_tokens"`
		Details          struct {
			CachedTokens int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

func (c *openAIClient) Complete(ctx context.Context, request *Request) (*Reply, error) {
	if !c.newLimit.Load() {
		reply, err := c.send(ctx, request, "max_tokens")
		if e, ok := errors.AsType[*Error](err); !ok || !strings.Contains(e.Message, "max_completion_tokens") {
			return reply, err
		}
		c.newLimit.Store(true)
	}
	return c.send(ctx, request, "max_completion_tokens")
}

func (c *openAIClient) send(ctx context.Context, request *Request, limitField string) (*Reply, error) {
	response, err := c.server.Post(ctx, chatRequest(request, limitField))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDropped, err)
	}
	if response.StatusCode != http.StatusOK || errorText(body) != "" {
		return nil, refusal(response.StatusCode, response.Header, body)
	}
	var completion chatCompletion
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return nil, errors.New("the server's answer is not a chat completion; check the base URL, which usually ends in /v1")
	}
	return completion.reply(len(request.Messages)), nil
}

func chatRequest(r *Request, limitField string) map[string]any {
	var messages []chatMessage
	if system := join(r.System); system != "" {
		messages = append(messages, chatMessage{Role: "system", Content: system})
	}
	for _, m := range r.Messages {
		messages = append(messages, chatMessages(m)...)
	}
	body := map[string]any{"model": r.Model, "messages": messages, limitField: r.MaxTokens}
	var tools []any
	for _, t := range r.Tools {
		function := map[string]any{"name": t.Name, "description": t.Description, "parameters": t.Schema}
		tools = append(tools, map[string]any{"type": "function", "function": function})
	}
	if tools != nil {
		body["tools"] = tools
		if r.TextOnly {
			body["tool_choice"] = "none"
		}
	}
	return body
}

func chatMessages(m Message) (messages []chatMessage) {
	for _, r := range m.Results {
		messages = append(messages, chatMessage{Role: "tool", ToolCallID: r.CallID, Content: r.Text})
	}
	turn := chatMessage{Role: "user", Content: m.Text()}
	if m.Assistant {
		turn.Role = "assistant"
	} else if turn.Content == "" {
		return messages
	}
	for _, c := range m.Calls {
		call := chatCall{ID: c.ID, Type: "function"}
		call.Function.Name = c.Name
		arguments := string(c.Arguments)
		if !json.Valid(c.Arguments) {
			arguments = "{}" // a server that parses the history would refuse it all
		}
		call.Function.Arguments, _ = json.Marshal(arguments) // a string always marshals
		turn.ToolCalls = append(turn.ToolCalls, call)
	}
	return append(messages, turn)
}

func (c *chatCompletion) reply(turn int) *Reply {
	choice, cached := c.Choices[0], min(c.Usage.Details.CachedTokens, c.Usage.PromptTokens)
	reply := &Reply{
		Message: Message{Assistant: true, Blocks: []Block{{Text: withoutThinking(choice.Message.Content)}}},
		Stop:    Finished,
		Usage:   Usage{Input: c.Usage.PromptTokens - cached, CacheRead: cached, Output: c.Usage.CompletionTokens},
	}
	for i, call := range choice.Message.ToolCalls {
		arguments := string(call.Function.Arguments)
		_ = json.Unmarshal(call.Function.Arguments, &arguments) // an object stays as it is
		reply.Calls = append(reply.Calls, Call{
			ID:   cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", turn, i)),
			Name: call.Function.Name, Arguments: json.RawMessage(cmp.Or(arguments, "{}")),
		})
		reply.Stop = WantsTool
	}
	switch {
	case choice.FinishReason == "length":
		reply.Stop = CutOff
	case choice.FinishReason == "content_filter" || choice.Message.Refusal != "":
		reply.Stop = Refused
	}
	return reply
}

// withoutThinking drops the reasoning that some local models put before an answer.
func withoutThinking(text string) string {
	if thought, ok := strings.CutPrefix(strings.TrimSpace(text), "<think>"); ok {
		_, text, _ = strings.Cut(thought, "</think>")
	}
	return strings.TrimSpace(text)
}
