package embed_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/gateway/internal/embed"
)

// standIn answers out of order with each input's length, and refuses an input
// that is long or says "poison".
func standIn(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Model string
		Input []string
	}
	if json.NewDecoder(r.Body).Decode(&req) != nil || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer key" {
		http.NotFound(w, r)
		return
	}
	var data []map[string]any
	for i, text := range slices.Backward(req.Input) {
		if len(text) > 300 || text == "poison" || req.Model != "m" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		data = append(data, map[string]any{"index": i, "embedding": []int{len(text)}})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

func client(t *testing.T, handler http.HandlerFunc, path, model string) *embed.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := embed.New(server.URL+path, model, "key")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestBatchKeepsOrderUnderEverySpellingOfTheURL(t *testing.T) {
	for _, path := range []string{"", "/", "/v1", "/v1/embeddings/"} {
		got, err := client(t, standIn, path, "m").Batch(t.Context(), []string{"a", "bb"})
		if diff := cmp.Diff([][]float32{{1}, {2}}, got); err != nil || diff != "" {
			t.Errorf("%q: %v %s", path, err, diff)
		}
	}
}

func TestRefusedTextDoesNotHoldUpTheRest(t *testing.T) {
	got, err := client(t, standIn, "", "m").Batch(t.Context(), []string{"poison", strings.Repeat("x", 999), "ok"})
	if diff := cmp.Diff([][]float32{nil, {250}, {2}}, got); err != nil || diff != "" {
		t.Errorf("%v %s", err, diff)
	}
	if _, err := client(t, standIn, "", "unknown").Batch(t.Context(), []string{"ok"}); err == nil {
		t.Error("an unknown model passed for refused text")
	}
}

func TestSilentEndpointIsAskedOnce(t *testing.T) {
	var calls atomic.Int32
	c := client(t, func(_ http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}, "", "m")
	for range 3 {
		if _, err := c.Query(t.Context(), "x"); err == nil {
			t.Fatal("no error")
		}
	}
	if calls.Load() > 1 {
		t.Errorf("asked %d times", calls.Load())
	}
}
