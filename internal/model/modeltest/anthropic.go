package modeltest

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// The rules of Anthropic's prompt cache.
const (
	minCacheable   = 1024 // tokens
	maxBreakpoints = 4
	lookBack       = 20 // blocks before a breakpoint in which an earlier entry is found
)

type messagesBody struct {
	Model      string
	MaxTokens  int `json:"max_tokens"`
	Thinking   object
	ToolChoice object `json:"tool_choice"`
	Tools      []object
	System     []object
	Messages   []struct {
		Role    string
		Content []object
	}
}

// prefix is a prompt up to the end of one of its blocks.
type prefix struct {
	hash       [32]byte
	tokens     int
	breakpoint bool
}

func (s *Server) anthropic(w http.ResponseWriter, r *http.Request) {
	if key := r.Header.Get("Authorization"); key != "Bearer "+Key {
		refuse(w, http.StatusUnauthorized, "invalid key: "+key)
		return
	}
	var body messagesBody
	request, ok := read(w, r, &body)
	if !ok {
		return
	}
	prefixes := body.prefixes()
	if err := errors.Join(body.describe(request), body.check(prefixes)); err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	// What a request writes cannot be read by one that is already under way.
	hit := s.lookUp(prefixes)
	if a, ok := s.ask(w, request); ok {
		s.charge(request, prefixes, hit)
		send(w, http.StatusOK, message(request, a, body.Thinking != nil))
	}
}

func (b *messagesBody) check(prefixes []prefix) error {
	budget, limited := b.Thinking["budget_tokens"].(float64)
	switch {
	case b.Model == "" || b.MaxTokens < 1 || len(b.Messages) == 0:
		return errors.New("model, max_tokens and messages are required")
	case limited && (budget < 1024 || int(budget) >= b.MaxTokens):
		return errors.New("budget_tokens must be at least 1024 and less than max_tokens")
	case len(slices.DeleteFunc(slices.Clone(prefixes), func(p prefix) bool { return !p.breakpoint })) > maxBreakpoints:
		return errors.New("too many blocks with cache_control")
	}
	return nil
}

func (b *messagesBody) describe(r *Request) error {
	r.Model = b.Model
	for _, t := range b.Tools {
		if b.ToolChoice["type"] != "none" {
			r.Tools = append(r.Tools, fmt.Sprint(t["name"]))
		}
	}
	for _, block := range b.System {
		r.System += fmt.Sprintln(block["text"])
	}
	unanswered := map[any]bool{}
	for _, m := range b.Messages {
		if m.Role == "assistant" {
			r.Turn++
			if b.Thinking != nil && (len(m.Content) == 0 || m.Content[0]["signature"] != "signed") {
				return errors.New("an assistant turn must come back with its signed block")
			}
		}
		for _, block := range m.Content {
			switch {
			case block["text"] == "":
				return errors.New("text blocks must not be empty")
			case block["type"] == "text" && m.Role == "user":
				r.User += fmt.Sprintln(block["text"])
			case block["type"] == "tool_use":
				unanswered[block["id"]] = true
			case block["type"] == "tool_result":
				delete(unanswered, block["tool_use_id"])
				r.Results = append(r.Results, resultText(block))
			}
		}
	}
	if len(unanswered) > 0 {
		return errors.New("each tool_use needs a tool_result")
	}
	return nil
}

func resultText(block object) (text string) {
	parts, _ := block["content"].([]any)
	for _, part := range parts {
		if part, ok := part.(object); ok {
			text += fmt.Sprint(part["text"])
		}
	}
	return text
}

// prefixes chains a hash through the prompt, so that two match only if all before
// them is identical.
func (b *messagesBody) prefixes() []prefix {
	var all []prefix
	last := prefix{hash: sha256.Sum256([]byte(b.Model))}
	add := func(salt string, blocks []object) {
		for _, block := range blocks {
			_, last.breakpoint = block["cache_control"]
			delete(block, "cache_control")
			data, _ := json.Marshal(block) // it came from JSON
			last.hash = sha256.Sum256(slices.Concat(last.hash[:], []byte(salt), data))
			last.tokens += count(string(data))
			all = append(all, last)
		}
	}
	add("tools", b.Tools)
	add("system", b.System)
	for _, m := range b.Messages {
		add(fmt.Sprint(m.Role, b.ToolChoice, b.Thinking), m.Content)
	}
	return all
}

// lookUp returns the tokens in the longest prefix that is cached.
func (s *Server) lookUp(prefixes []prefix) (tokens int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, p := range prefixes {
		for _, earlier := range prefixes[max(0, i-lookBack) : i+1] {
			if p.breakpoint && s.cache[earlier.hash] {
				tokens = max(tokens, earlier.tokens)
			}
		}
	}
	return tokens
}

func (s *Server) charge(r *Request, prefixes []prefix, hit int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cached := hit
	for _, p := range prefixes {
		if p.breakpoint && p.tokens >= minCacheable {
			s.cache[p.hash], cached = true, max(cached, p.tokens)
		}
	}
	r.Received = Usage{CacheRead: hit, CacheWrite: cached - hit, Input: prefixes[len(prefixes)-1].tokens - cached}
}

func message(r *Request, a Answer, thinks bool) object {
	stop, content := "end_turn", []object{}
	if thinks {
		content = append(content, object{"type": "thinking", "thinking": "Let me see.", "signature": "signed"})
	}
	if a.Text != "" {
		content = append(content, object{"type": "text", "text": a.Text})
	}
	for i, c := range a.Calls {
		id := fmt.Sprintf("toolu_%d_%d", r.Turn, i)
		stop, content = "tool_use", append(content, object{"type": "tool_use", "id": id, "name": c.Name, "input": json.RawMessage(c.Arguments)})
	}
	if a.CutOff {
		stop = "max_tokens"
	}
	return object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": r.Model, "content": content, "stop_reason": stop,
		"usage": object{
			"input_tokens": r.Received.Input, "output_tokens": a.tokens(), "speed": a.Speed,
			"cache_read_input_tokens": r.Received.CacheRead, "cache_creation_input_tokens": r.Received.CacheWrite,
			"cache_creation": object{"ephemeral_5m_input_tokens": r.Received.CacheWrite, "ephemeral_1h_input_tokens": 0},
		},
	}
}
