package main

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/memo/memo/internal/dbtest"
)

func TestAGatewaySetByItsEnvironmentLogsJSONAndStopsGracefully(t *testing.T) {
	cmd := newPerson(t, "").in(t.TempDir(), "MEMO_GATEWAY_DB="+dbtest.New(t), "MEMO_GATEWAY_LISTEN=:0", "MEMO_GATEWAY_METRICS_LISTEN=:0",
		"MEMO_GATEWAY_LOG_FORMAT=json", "MEMO_GATEWAY_STOP_DELAY=2s", "MEMO_GATEWAY_TLS_CERT=").command("gateway", "serve")
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	var line struct{ Msg, URL, Metrics string }
	log := json.NewDecoder(stderr)
	await := func(message string) {
		for line.Msg != message {
			if err := log.Decode(&line); err != nil {
				t.Fatalf("waiting for %q in the log: %v", message, err)
			}
		}
	}
	await("serving")
	url := line.URL
	expectPage(t, http.MethodGet, line.URL+"/readyz", nil, `"ok"`)
	expectPage(t, http.MethodGet, line.URL+"/metrics", nil, `"not_found"`)
	expectPage(t, http.MethodGet, line.Metrics, nil, `memo_requests_total{route="GET /readyz",status="200"} 1`)

	body, upload := io.Pipe()
	var running sync.WaitGroup
	running.Go(func() { expectPage(t, http.MethodPost, url+"/v1/invites/redeem", body, "bad_code") })
	// The transport reads the body only once the request is on its way.
	_, _ = io.WriteString(upload, `{"code": `)
	_ = cmd.Process.Signal(syscall.SIGTERM)
	await("stopping")
	expectPage(t, http.MethodGet, url+"/readyz", nil, "stopping")
	_, _ = io.WriteString(upload, `"wrong"}`)
	upload.Close()
	running.Wait()
	if err := cmd.Wait(); err != nil {
		t.Errorf("the gateway did not stop cleanly: %v", err)
	}
}

func expectPage(t *testing.T, method, url string, body io.Reader, want string) {
	t.Helper()
	var page []byte
	request, err := http.NewRequestWithContext(t.Context(), method, url, body)
	if err == nil {
		var response *http.Response
		if response, err = http.DefaultClient.Do(request); err == nil {
			defer response.Body.Close()
			page, err = io.ReadAll(response.Body)
		}
	}
	if err != nil || !strings.Contains(string(page), want) {
		t.Errorf("%s: want %s, got %s, %v", url, want, page, err)
	}
}
