package remote_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/memo/memo/client/internal/remote"
)

func TestAServerThatIsNoGatewayIsNamed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for want, handler := range map[string]http.HandlerFunc{
		"does not answer as a memo gateway": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"answered HTTP 404":                 http.NotFound,
		"cannot reach the gateway":          func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"redirects to":                      http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
	} {
		server := httptest.NewServer(handler)
		conn := remote.Dial(server.URL, "")
		conn.Key = "secret"
		if _, err := remote.Me.Call(t.Context(), conn); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		server.Close()
	}
}
