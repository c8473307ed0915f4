// Package model calls a language model: Anthropic's, through its SDK, or any
// behind an OpenAI-compatible server. Package modeltest stands in for both.
package model

import (
	"context"
	"encoding/json"
	"strings"
)

// Client answers requests. It is safe for concurrent use.
type Client interface {
	Complete(ctx context.Context, request *Request) (*Reply, error)
}

// Request is one call. A server reads, and caches, its tools, then its system
// prompt, then its messages, so what changes least should come first.
type Request struct {
	Model     string
	Tools     []Tool
	System    []Block
	Messages  []Message
	MaxTokens int  // of the answer
	Thinking  int  // tokens that Anthropic's models may think, beyond MaxTokens; zero leaves it to them
	TextOnly  bool // the tools stay in the prompt, and may not be called
}

// Block is a piece of a prompt. An empty one is left out.
type Block struct {
	Text string
	// Cache makes the prompt up to here worth caching. Anthropic allows four such
	// breakpoints in a request; other servers need none.
	Cache bool
}

// Tool is a function that the model may call.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage // of its arguments
}

// Message is the user's turn, with the results of the calls before it, or one
// that a [Reply] holds.
type Message struct {
	Assistant bool
	Results   []Result
	Blocks    []Block
	Calls     []Call

	native any // the turn as its server wants it back, signed thinking included
	tokens int // what the server counted for it, thinking included
}

// User returns a turn of plain text.
func User(text string) Message { return Message{Blocks: []Block{{Text: text}}} }

// Text joins the message's blocks.
func (m Message) Text() string { return join(m.Blocks) }

// Call is the model's use of a tool.
type Call struct {
	ID, Name  string
	Arguments json.RawMessage // as the model wrote them, so perhaps not JSON
}

// Result answers a [Call].
type Result struct {
	Block
	CallID string
	Failed bool
}

// Stop is why a reply ended.
type Stop string

// The reasons for which a reply ends.
const (
	Finished  Stop = "finished"
	WantsTool Stop = "tool"
	CutOff    Stop = "cut off" // by MaxTokens or the context window
	Refused   Stop = "refused"
)

// Reply is a model's turn. To go on, append its Message to the request's.
type Reply struct {
	Message
	Stop  Stop
	Usage Usage
	// Seconds is how long the server took, without retries or the limiter's wait.
	Seconds float64
}

// Usage counts tokens. No token is in two fields.
type Usage struct {
	Input        int // neither read from the cache nor written to it
	CacheRead    int
	CacheWrite5m int
	CacheWrite1h int
	Output       int // thinking included

	Speed string // "standard" or "fast", if the server says
}

// Prompt is all of the input, cached or not.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h }

// bytesPerToken errs toward more tokens for prose and code.
const bytesPerToken = 3

// Estimate guesses the request's input tokens, erring high.
func (r *Request) Estimate() int {
	size := len(join(r.System))
	for _, t := range r.Tools {
		size += len(t.Name) + len(t.Description) + len(t.Schema)
	}
	for _, m := range r.Messages {
		size += max(m.size(), m.tokens*bytesPerToken)
	}
	return size/bytesPerToken + 1
}

func (m Message) size() int {
	size := len(m.Text())
	for _, c := range m.Calls {
		size += len(c.Name) + len(c.Arguments)
	}
	for _, r := range m.Results {
		size += len(r.Text)
	}
	return size
}

func join(blocks []Block) string {
	var texts []string
	for _, b := range blocks {
		if b.Text != "" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}
