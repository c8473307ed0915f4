// Package modeltest stands in, on loopback, for a model's server. One server
// speaks both Anthropic's protocol and OpenAI's, and refuses what they would.
package modeltest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Key is the only key that the stand-in for Anthropic takes.
const Key = "stand-in-key"

// Request is what the server was asked, in either protocol.
type Request struct {
	Context context.Context // ends when the caller hangs up
	Header  http.Header
	Body    string

	Model    string
	Tools    []string // those that may be called
	System   string
	User     string   // the text of the user's turns
	Results  []string // of tool calls, oldest first
	Turn     int      // how many turns the model has had
	Received Usage    // set once it is answered
}

// Usage is the input that a request was charged for.
type Usage struct{ Input, CacheRead, CacheWrite int }

// Answer is what the server replies.
type Answer struct {
	Text   string
	Calls  []Call
	CutOff bool
	Speed  string // in Anthropic's protocol

	// A Status makes it a refusal, with Text as the message.
	Status int
	Header http.Header
}

// Call is a use of a tool, with its arguments as JSON.
type Call struct{ Name, Arguments string }

// Server is a running stand-in. Its URL is the base URL for both protocols.
type Server struct {
	*httptest.Server
	answer func(Request) Answer

	mu       sync.Mutex
	requests []*Request
	cache    map[[32]byte]bool
}

// New starts a server, which the caller closes. It may call answer concurrently.
func New(answer func(Request) Answer) *Server {
	s := &Server{answer: answer, cache: map[[32]byte]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", s.anthropic)
	mux.HandleFunc("POST /v1/chat/completions", s.openAI)
	s.Server = httptest.NewServer(mux)
	return s
}

// Say returns an answering function that always gives the same text.
func Say(text string) func(Request) Answer {
	return func(Request) Answer { return Answer{Text: text} }
}

// Requests returns the well-formed requests so far, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []Request
	for _, r := range s.requests {
		all = append(all, *r)
	}
	return all
}

// read decodes a request's body into v, or refuses it.
func read(w http.ResponseWriter, r *http.Request, v any) (*Request, bool) {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, v)
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return nil, false
	}
	return &Request{Context: r.Context(), Header: r.Header, Body: string(body)}, true
}

// ask records a request and gets its answer. It sends a refusal itself.
func (s *Server) ask(w http.ResponseWriter, r *Request) (Answer, bool) {
	s.mu.Lock()
	s.requests = append(s.requests, r)
	s.mu.Unlock()
	a := s.answer(*r)
	for name, values := range a.Header {
		w.Header()[name] = slices.Clone(values)
	}
	if a.Status != 0 {
		refuse(w, a.Status, a.Text)
	}
	return a, a.Status == 0
}

type object = map[string]any

func refuse(w http.ResponseWriter, status int, message string) {
	send(w, status, object{"type": "error", "error": object{"type": "api_error", "message": message}})
}

func send(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller may have hung up
}

// count stands in for a tokenizer.
func count(texts ...string) int { return (len(strings.Join(texts, "")) + 3) / 4 }

func (a Answer) tokens() int {
	n := count(a.Text)
	for _, c := range a.Calls {
		n += count(c.Name, c.Arguments)
	}
	return n
}
