package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/memo/memo/bench/internal/must"
)

type object = map[string]any

// A step is one reply of the model: a call of a tool or, without one, the end of
// the turn.
type step struct {
	tool      string
	namespace string // for Codex's MCP tools
	input     object
	text      string // said first
}

// model stands in for the Anthropic Messages and OpenAI Responses APIs, on
// loopback. Its nth reply reports 10n output tokens.
type model struct {
	*httptest.Server

	mu       sync.Mutex
	steps    []step
	requests []string // of the current script
	replies  int
	output   int
}

func newModel() *model {
	m := new(model)
	m.Server = httptest.NewServer(m)
	return m
}

// play runs a harness against a script, and returns the bodies of its requests.
func (m *model) play(steps []step, harness func()) []string {
	m.mu.Lock()
	m.steps, m.requests, m.output = steps, nil, 0
	m.mu.Unlock()
	harness()
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct {
		Model string
		Tools []json.RawMessage
	}
	if json.Unmarshal(body, &request) != nil || r.URL.Path != "/v1/messages" && r.URL.Path != "/v1/responses" {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var next step
	if len(request.Tools) > 0 { // a request for a title offers none
		if m.requests = append(m.requests, string(body)); len(m.steps) > 0 {
			next, m.steps = m.steps[0], m.steps[1:]
		}
	}
	m.replies++
	m.output += 10 * m.replies
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event string, data object) {
		data["type"] = event
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, must.JSON(data))
	}
	if r.URL.Path == "/v1/messages" {
		answerAsAnthropic(send, next, m.replies, request.Model)
	} else {
		answerAsOpenAI(send, next, m.replies)
	}
}

func answerAsAnthropic(send func(string, object), s step, n int, model string) {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	if s.tool != "" {
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", n), "name": s.tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": must.JSON(s.input)}, "tool_use"
	}
	send("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", n), "type": "message", "role": "assistant", "model": model, "content": []any{},
		"usage": object{"input_tokens": 1000 + n, "output_tokens": 1},
	}})
	index := 0
	sendBlock := func(block, delta object) {
		send("content_block_start", object{"index": index, "content_block": block})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
		index++
	}
	if s.text != "" {
		sendBlock(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": s.text})
	}
	sendBlock(block, delta)
	send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 10 * n}})
	send("message_stop", object{})
}

func answerAsOpenAI(send func(string, object), s step, n int) {
	item := object{"type": "message", "id": fmt.Sprint("msg_", n), "role": "assistant", "content": []object{{"type": "output_text", "text": "Done."}}}
	if s.tool != "" {
		item = object{"type": "function_call", "call_id": fmt.Sprint("call_", n), "name": s.tool, "arguments": must.JSON(s.input)}
	}
	if s.namespace != "" {
		item["namespace"] = s.namespace
	}
	id := fmt.Sprint("resp_", n)
	send("response.created", object{"response": object{"id": id}})
	send("response.output_item.done", object{"item": item})
	send("response.completed", object{"response": object{"id": id, "usage": object{
		"input_tokens": 1000 + n, "output_tokens": 10 * n, "total_tokens": 1000 + 11*n,
	}}})
}
