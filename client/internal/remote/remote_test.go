package remote_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/memo/memo/client/internal/remote"
)

func TestEverySpellingOfAGatewayGivesOneURL(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://Memo.Example.com:443/":   "https://memo.example.com",
		"http://127.0.0.1:7411":           "http://127.0.0.1:7411",
		"http://[::1]:80/":                "http://[::1]",
		"https://example.com/Memo//":      "https://example.com/Memo",
		"example.com":                     "",
		"ftp://example.com":               "",
		"https://":                        "",
		"https://ann:hunter2@example.com": "",
		"https://example.com?key=hunter2": "",
	} {
		got, err := remote.NormalizeURL(address)
		if got != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %q and %v, want %q", address, got, err, want)
		}
	}
}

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
		if err := conn.Get(t.Context(), "/v1/me", new(struct{})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		server.Close()
	}
}

func TestOnlyLoopbackIsSafeInPlainHTTP(t *testing.T) {
	for address, want := range map[string]bool{
		"http://localhost:7411": false, "http://127.0.0.2": false, "http://[::1]:1": false, "https://memo.example.com": false,
		"http://memo.example.com": true, "http://localhost.example.com": true, "http://127.0.0.1.example.com": true, "http://192.0.2.1": true,
	} {
		if got := remote.InTheClear(address); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

func FuzzNormalizeURL(f *testing.F) {
	f.Add(" HTTPS://Memo.Example.com:443/a%20b/ ")
	f.Add("http://[::1]:80/")
	f.Fuzz(func(t *testing.T, address string) {
		if once, err := remote.NormalizeURL(address); err == nil {
			if twice, err := remote.NormalizeURL(once); twice != once {
				t.Errorf("%q became %q, and then %q: %v", address, once, twice, err)
			}
		}
	})
}
