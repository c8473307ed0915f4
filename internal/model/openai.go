package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/memo/memo/internal/endpoint"
)

const maxResponse = 32 << 20

type openAIClient struct {
	server endpoint.Endpoint
	quirks sync.Map // by model, those with which it last answered
}

// newOpenAI takes the base URL with or without /v1 or /v1/chat/completions.
func newOpenAI(base *url.URL, key string) *openAIClient {
	base.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions"), "/v1")
	return &openAIClient{server: endpoint.Endpoint{URL: base.JoinPath("chat/completions").String(), Key: key}}
}

// object is a JSON object whose members pass through unread.
type object = map[string]any

type chatCompletion struct {
	Choices []struct {
		Message      json.RawMessage `json:"message"`
		FinishReason string          `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		PromptTokens     int `json:"prompt_tokens"`
		CompletionTokens int `json:"completion_tokens"`
		TotalTokens      int `json:"total_tokens"`
		Details          struct {
			CachedTokens int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

// Complete asks again in another form for as long as a refusal suggests one.
func (c *openAIClient) Complete(ctx context.Context, request *Request) (*Reply, error) {
	known, _ := c.quirks.Load(request.Model)
	q, _ := known.(quirks)
	var unexplained error
	for {
		reply, err := c.send(ctx, request, q)
		if err == nil {
			c.quirks.Store(request.Model, q)
			return reply, nil
		}
		e, ok := errors.AsType[*Error](err)
		switch {
		case !ok || !e.isAboutTheRequest():
			return nil, err
		case q.learn(e, request):
		case q.dropExtras(e, request):
			unexplained = err
		default:
			return nil, cmp.Or(unexplained, err)
		}
	}
}

func (c *openAIClient) send(ctx context.Context, request *Request, q quirks) (*Reply, error) {
	response, err := c.server.Post(ctx, chatRequest(request, q))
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
	var message object
	if json.Unmarshal(body, &completion) == nil && len(completion.Choices) > 0 {
		exact := json.NewDecoder(bytes.NewReader(completion.Choices[0].Message))
		exact.UseNumber()
		_ = exact.Decode(&message) // anything else leaves it nil
	}
	if message == nil {
		return nil, errors.New("the server's answer is not a chat completion; check the base URL, which usually ends in /v1")
	}
	return completion.reply(message, len(request.Messages)), nil
}

func chatRequest(r *Request, q quirks) object {
	var messages []object
	for _, m := range r.Messages {
		messages = append(messages, chatMessages(m, q)...)
	}
	if system := join(r.System); system != "" && q.noSystem && len(messages) > 0 {
		messages[0]["content"] = fmt.Sprint(system, "\n\n", messages[0]["content"])
	} else if system != "" {
		messages = slices.Insert(messages, 0, object{"role": "system", "content": system})
	}
	body := object{"model": r.Model, "messages": messages, cmp.Or(q.limitField, "max_tokens"): r.MaxTokens}
	var tools []object
	for _, t := range r.Tools {
		function := object{"name": t.Name, "description": t.Description, "parameters": t.Schema}
		tools = append(tools, object{"type": "function", "function": function})
	}
	if tools == nil {
		return body
	}
	body["tools"] = tools
	if r.TextOnly && !q.noToolChoice {
		body["tool_choice"] = "none"
	}
	if q.noReasoning {
		body["reasoning_effort"] = "none"
	}
	return body
}

func chatMessages(m Message, q quirks) (messages []object) {
	if turn, ok := m.native.(chatTurn); ok {
		return []object{turn.without(q.refused)}
	}
	for _, r := range m.Results {
		messages = append(messages, object{"role": "tool", "tool_call_id": r.CallID, "content": r.Text})
	}
	if m.Assistant {
		return append(messages, object{"role": "assistant", "content": m.Text()})
	} else if m.Text() != "" {
		return append(messages, object{"role": "user", "content": m.Text()})
	}
	return messages
}

// chatTurn is a model's turn with every field that its server gave it. Many want
// their own back, such as reasoning_content, or a signature on each call.
type chatTurn struct {
	message object
	calls   []object
}

// extras lists its fields that are no part of the protocol.
func (t chatTurn) extras() (names []string) {
	for _, fields := range append([]object{t.message}, t.calls...) {
		names = slices.AppendSeq(names, maps.Keys(fields))
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains([]string{"role", "content", "id", "type", "function"}, name)
	})
}

func (t chatTurn) without(names []string) object {
	strip := func(fields object) object {
		fields = maps.Clone(fields)
		maps.DeleteFunc(fields, func(name string, _ any) bool { return slices.Contains(names, name) })
		return fields
	}
	message := strip(t.message)
	var calls []object
	for _, call := range t.calls {
		calls = append(calls, strip(call))
		message["tool_calls"] = calls
	}
	return message
}

func (c *chatCompletion) reply(message object, turn int) *Reply {
	u, finish := c.Usage, c.Choices[0].FinishReason
	cached := min(u.Details.CachedTokens, u.PromptTokens)
	reply := &Reply{
		Message: Message{Assistant: true, Blocks: []Block{{Text: withoutThinking(textOf(message["content"]))}}},
		Stop:    Finished,
		// Gemini counts thinking in the total alone.
		Usage: Usage{Input: u.PromptTokens - cached, CacheRead: cached, Output: max(u.CompletionTokens, u.TotalTokens-u.PromptTokens)},
	}
	native := chatTurn{message: message}
	calls, _ := message["tool_calls"].([]any)
	for i, call := range calls {
		if fields, ok := call.(object); ok {
			reply.Calls = append(reply.Calls, repairCall(fields, fmt.Sprintf("call_%d_%d", turn, i)))
			reply.Stop, native.calls = WantsTool, append(native.calls, fields)
		}
	}
	delete(message, "tool_calls")
	message["role"] = "assistant"
	if message["content"] == nil {
		message["content"] = ""
	}
	reply.native = native
	switch {
	case finish == "length":
		reply.Stop = CutOff
	case finish == "content_filter" || textOf(message["refusal"]) != "":
		reply.Stop = Refused
	}
	return reply
}

// repairCall reads a tool call, and puts right in its fields what a server would
// refuse to be sent back.
func repairCall(fields object, spareID string) Call {
	function, ok := fields["function"].(object)
	if !ok {
		function = object{"name": ""}
	}
	arguments, ok := function["arguments"].(string)
	if !ok && function["arguments"] != nil { // some servers give the object itself
		data, _ := json.Marshal(function["arguments"]) // it was JSON a moment ago
		arguments = string(data)
	}
	call := Call{ID: cmp.Or(textOf(fields["id"]), spareID), Name: textOf(function["name"]), Arguments: json.RawMessage(cmp.Or(arguments, "{}"))}
	function["arguments"] = string(call.Arguments)
	if !json.Valid(call.Arguments) {
		function["arguments"] = "{}"
	}
	fields["id"], fields["type"], fields["function"] = call.ID, "function", function
	return call
}

// textOf returns a string, or the text in a list of parts.
func textOf(value any) string {
	text, _ := value.(string)
	parts, _ := value.([]any)
	for _, part := range parts {
		if fields, ok := part.(object); ok && fields["type"] == "text" {
			text += textOf(fields["text"])
		}
	}
	return text
}

// withoutThinking drops the reasoning that some local models put before an answer.
func withoutThinking(text string) string {
	if thought, ok := strings.CutPrefix(strings.TrimSpace(text), "<think>"); ok {
		_, text, _ = strings.Cut(thought, "</think>")
	}
	return strings.TrimSpace(text)
}
