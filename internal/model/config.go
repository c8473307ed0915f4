package model

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/memo/memo/internal/endpoint"
)

// Protocol is how a server is spoken to.
type Protocol string

// The protocols.
const (
	Anthropic Protocol = "anthropic"
	OpenAI    Protocol = "openai"
)

const (
	anthropicURL   = "https://api.anthropic.com"
	attemptTimeout = 15 * time.Minute // a local model may have to load first
)

// Config says where a model is. Nothing is taken from the environment but by
// [FromEnv].
type Config struct {
	Protocol Protocol
	BaseURL  string // Anthropic's own if empty
	Key      string

	Limiter  *Limiter                              // may be nil, or shared
	Attempts int                                   // 6 if zero
	Waiting  func(cause error, wait time.Duration) // told of each retry; may be nil
}

// FromEnv returns the OpenAI-compatible server at baseURL or, if that is empty,
// Anthropic. A provider's key goes only where that provider's own tools would
// send it; MEMO_MODEL_API_KEY is for any other server.
func FromEnv(getenv func(string) string, baseURL string) Config {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	if baseURL == "" {
		return Config{Protocol: Anthropic, BaseURL: get("ANTHROPIC_BASE_URL"), Key: get("ANTHROPIC_API_KEY")}
	}
	c := Config{Protocol: OpenAI, BaseURL: baseURL, Key: get("MEMO_MODEL_API_KEY")}
	if c.Key == "" && sameOrigin(baseURL, cmp.Or(get("OPENAI_BASE_URL"), "https://api.openai.com")) {
		c.Key = get("OPENAI_API_KEY")
	}
	return c
}

func sameOrigin(a, b string) bool {
	u, errA := url.Parse(a)
	v, errB := url.Parse(b)
	return errA == nil && errB == nil && u.Scheme == v.Scheme && strings.EqualFold(u.Host, v.Host)
}

// ErrNoKey is returned by [New] for Anthropic without a key.
var ErrNoKey = errors.New("there is no key for Anthropic; set ANTHROPIC_API_KEY")

// New returns a Client that keeps to the limiter and retries as the server asks.
func New(c Config) (Client, error) {
	if c.Protocol == Anthropic {
		if c.Key == "" {
			return nil, ErrNoKey
		}
		c.BaseURL = cmp.Or(c.BaseURL, anthropicURL)
	}
	base, ok := endpoint.Parse(c.BaseURL)
	if !ok {
		return nil, errors.New("the model's base URL is not an http or https URL; write it as in http://localhost:11434/v1")
	}
	r := &retrying{Config: c, host: base.Host}
	if c.Protocol == Anthropic {
		r.once = newAnthropic(base, c.Key)
	} else {
		r.once = newOpenAI(base, c.Key)
	}
	return r, nil
}
