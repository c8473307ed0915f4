package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/harness"
)

// feed runs a command with stdin.
func (p person) feed(stdin string, args ...string) string {
	p.t.Helper()
	cmd := p.command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Output()
	if err != nil {
		p.t.Errorf("memo %s: %v", strings.Join(args, " "), err)
	}
	return string(out)
}

func proxyTo(t *testing.T, gatewayURL string) http.Handler {
	target, err := url.Parse(gatewayURL)
	if err != nil {
		t.Fatal(err)
	}
	return httputil.NewSingleHostReverseProxy(target)
}

// recordingProxy returns an address that leads to a gateway, and every request so far.
func recordingProxy(t *testing.T, gatewayURL string) (address string, requests func() []string) {
	var mu sync.Mutex
	var seen []string
	forward := proxyTo(t, gatewayURL)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		mu.Lock()
		seen = append(seen, string(dump))
		mu.Unlock()
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return seen
	}
}

func writeTranscript(t *testing.T, rows ...string) string {
	path := filepath.Join(t.TempDir(), "private-transcript.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(rows, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func usageLine(id, input, output int) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":"msg_private%d","model":"opus","usage":{"input_tokens":%d,"output_tokens":%d}}}`, id, input, output)
}

func TestNoRequestOfAFullRunCarriesUsage(t *testing.T) {
	t.Parallel()
	gatewayURL, invite := serveGateway(t)
	address, requests := recordingProxy(t, gatewayURL)
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init", "--gateway", address, "--invite", invite(), "--name", "Ann")
	ann.run("note", "Uploads are tried three times", "--evidence", "src/upload.ts#upload")
	transcript := writeTranscript(t, usageLine(1, 71234567, 51234567), usageLine(2, 10000000, 10000000))
	payload := fmt.Sprintf(`{"session_id":"s1","transcript_path":%q,"prompt":"uploads"}`, transcript)

	ann.feed(payload, "hook", "SessionStart")
	ann.feed(payload, "hook", "UserPromptSubmit")
	ann.in(ann.dir, "CLAUDE_CODE_SESSION_ID=s1").agent().expect(true, "three times", "memo_context", `{"task": "uploads", "fresh": true}`)
	ann.feed(payload, "statusline")
	for _, event := range []string{"Stop", "PreCompact", "SessionEnd"} {
		ann.feed(payload, "hook", event)
	}
	for _, command := range []string{"worker", "sync", "stats", "doctor"} {
		ann.run(command)
	}
	before := len(requests())
	if got := ann.run("usage", "--json"); !strings.Contains(got, `"all_time": 61234567`) {
		t.Fatalf("the ledger is wrong:\n%s", got)
	}
	if asked := requests()[before:]; len(asked) != 1 || !strings.HasPrefix(asked[0], "GET /v1/usage/summary HTTP") {
		t.Errorf("usage asked for more than the summary: %q", asked)
	}
	if ann.run("usage", "--offline"); len(requests()) != before+1 {
		t.Error("usage --offline called the gateway")
	}
	private := regexp.MustCompile(`[5-8]1,?234,?567|61\.2M|msg_private|private-transcript|put_tokens`)
	for _, request := range requests() {
		if private.MatchString(request) {
			t.Errorf("this request has %q:\n%s", private.FindString(request), request)
		}
	}
}

func TestTenRendersAtOnceCountEachResponseOnce(t *testing.T) {
	t.Parallel()
	ann := newPerson(t, t.TempDir())
	payload := fmt.Sprintf(`{"session_id":"s1","transcript_path":%q}`, writeTranscript(t, usageLine(1, 10, 3), usageLine(1, 10, 159)))
	var renders errgroup.Group
	for range 10 {
		renders.Go(func() error {
			if line := ann.feed(payload, "statusline"); !strings.HasPrefix(line, "memo") || strings.Count(line, "\n") != 1 {
				return fmt.Errorf("a render printed %q", line)
			}
			return nil
		})
	}
	if err := renders.Wait(); err != nil {
		t.Error(err)
	}
	if got := decoded[harness.UsageReport](ann, "usage", "--offline").Models; len(got) != 1 || got[0].AllTime != 159 || got[0].Input != 10 {
		t.Errorf("the ledger has %+v", got)
	}
}
