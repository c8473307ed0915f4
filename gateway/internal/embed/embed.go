// Package embed calls an OpenAI-compatible embeddings endpoint.
package embed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/memo/memo/internal/endpoint"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/textfmt"
)

const (
	queryTimeout = time.Second      // a search waits no longer
	restAfterErr = 30 * time.Second // searches then go by keywords without asking
	batchTimeout = 2 * time.Minute  // a local model may have to load first
	maxResponse  = 64 << 20
	shortRunes   = 250 // fits the smallest models' 256 tokens in most scripts
)

// errRefused marks a request that will fail the same way if sent again.
var errRefused = errors.New("the input was refused")

// Client embeds text with one model. It is safe for concurrent use.
type Client struct {
	Model string

	server    endpoint.Endpoint
	restUntil atomic.Int64 // Unix nanoseconds
}

// New takes the server's base URL, with or without /v1 or /v1/embeddings.
func New(baseURL, model, key string) (*Client, error) {
	u, ok := endpoint.Parse(baseURL)
	if !ok {
		return nil, problem.New("the embeddings URL is not an http or https URL", "write it as in http://localhost:11434/v1")
	}
	if model == "" {
		return nil, errors.New("an embeddings URL needs a model too, such as nomic-embed-text")
	}
	if u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/embeddings"); u.Path == "" {
		u.Path = "/v1"
	}
	return &Client{Model: model, server: endpoint.Endpoint{URL: u.JoinPath("embeddings").String(), Key: key}}, nil
}

// Query embeds a search's text, or fails quickly.
func (c *Client) Query(ctx context.Context, text string) ([]float32, error) {
	if time.Now().UnixNano() < c.restUntil.Load() {
		return nil, errors.New("embeddings: the endpoint failed a moment ago")
	}
	vectors, err := c.post(ctx, queryTimeout, []string{textfmt.Head(text, 4*shortRunes)})
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, errRefused) {
			c.restUntil.Store(time.Now().Add(restAfterErr).UnixNano())
		}
		return nil, err
	}
	return vectors[0], nil
}

// Batch embeds texts. One that the model refuses, even shortened, gets a nil
// vector, so that it cannot hold up the rest for ever.
func (c *Client) Batch(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	vectors, err := c.post(ctx, batchTimeout, texts)
	if !errors.Is(err, errRefused) {
		return vectors, err
	}
	if _, err := c.post(ctx, batchTimeout, []string{"memo"}); err != nil {
		return nil, err // it refuses everything, as for an unknown model
	}
	vectors = make([][]float32, len(texts))
	for i, text := range texts {
		for _, attempt := range slices.Compact([]string{text, textfmt.Head(text, shortRunes)}) {
			one, err := c.post(ctx, batchTimeout, []string{attempt})
			if err == nil {
				vectors[i] = one[0]
				break
			} else if !errors.Is(err, errRefused) {
				return nil, err
			}
		}
	}
	return vectors, nil
}

func (c *Client) post(ctx context.Context, timeout time.Duration, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	resp, err := c.server.Post(ctx, map[string]any{"model": c.Model, "input": texts, "encoding_format": "float"})
	if err != nil {
		return nil, fmt.Errorf("embeddings: %w", endpoint.Cause(err))
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
		return decode(io.LimitReader(resp.Body, maxResponse), len(texts))
	// Some local servers answer 500 to an input that is too long.
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return nil, fmt.Errorf("embeddings: %s for model %q: %w", resp.Status, c.Model, errRefused)
	default:
		return nil, problem.Wrap(fmt.Errorf("embeddings: %s for model %q", resp.Status, c.Model), "check the URL, the model and the key")
	}
}

func decode(body io.Reader, n int) ([][]float32, error) {
	var reply struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	if err := json.NewDecoder(body).Decode(&reply); err != nil {
		return nil, fmt.Errorf("embeddings: read the reply: %w", err)
	}
	vectors := make([][]float32, n)
	for _, d := range reply.Data {
		if d.Index >= 0 && d.Index < n {
			vectors[d.Index] = d.Embedding
		}
	}
	if slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 }) {
		return nil, problem.New("embeddings: the reply lacks a vector for some input", "is the endpoint OpenAI-compatible?")
	}
	return vectors, nil
}
