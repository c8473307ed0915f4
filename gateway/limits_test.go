package gateway_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
)

func (u user) sendEncoded(target, encoding, body string) *httptest.ResponseRecorder {
	r := u.request(target, body)
	r.Header.Set("Content-Encoding", encoding)
	return u.serve(r)
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text) // a buffer cannot fail
	_ = w.Close()
	return packed.String()
}

func allocatedBy(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestACompressedBodyIsLimitedByItsFullSize(t *testing.T) {
	ann, _ := team(t)
	body := gzipped(encode(t, batch(item("packed"))))
	equal(t, "gzip", errorCode(t, ann.sendEncoded("POST W/items", "gzip", body)), "")
	equal(t, "cut short", errorCode(t, ann.sendEncoded("POST W/items", "gzip", body[:len(body)-4])), api.Invalid)
	equal(t, "another encoding", errorCode(t, ann.sendEncoded("POST W/items", "br", body)), api.Invalid)

	bomb := strings.Repeat(gzipped(strings.Repeat(" ", 4<<20)), 200)
	used := allocatedBy(func() {
		equal(t, "a bomb", errorCode(t, ann.sendEncoded("POST W/search", "gzip", bomb)), api.TooLarge)
	})
	if used > 16<<20 {
		t.Errorf("refusing it allocated %d MiB", used>>20)
	}
}

func TestCostlyJSONIsRefusedBeforeItIsDecoded(t *testing.T) {
	ann, _ := team(t)
	for _, c := range []struct{ target, body, words string }{
		{"POST W/search", `{"x": ` + strings.Repeat("[", 100), "nested"},
		{"POST W/items", `{"items": [` + strings.Repeat("0,", 400_000) + `0]}`, "3000"},
		{"POST W/imports", `{"items": [` + strings.Repeat("0,", 400_000) + `0]}`, "250000"},
		{"POST W/servings", `{"items": [` + strings.Repeat("0,", 400_000) + `0]}`, "list entries"},
	} {
		if used := allocatedBy(func() { mentions(t, ann.refused(api.TooLarge, c.target, c.body), c.words) }); used > 16<<20 {
			t.Errorf("%s allocated %d MiB", c.target, used>>20)
		}
	}
	text := `quoted "` + strings.Repeat(`[{\",`, 500)
	equal(t, "brackets in a text", ann.note(text).Text, text)
}

func TestAKeysLimitHoldsAcrossGateways(t *testing.T) {
	const limit = 100
	options := gateway.Options{DB: dbtest.New(t), RateLimit: limit}
	gateways := []*world{openWith(t, options), openWith(t, options)}
	ann, bob := gateways[0].member("acme", "ann"), gateways[0].member("acme", "bob")
	served := 0
	for i := range 2 * limit {
		if response := gateways[i%2].serve(ann.request("GET /v1/me", nil)); response.Code == http.StatusOK {
			served++
		} else {
			wantRetry(t, response, api.RateLimited)
		}
	}
	if served < limit || served > limit*104/100 {
		t.Errorf("%d requests were served", served)
	}
	bob.do("GET /v1/me", nil)
	ann.wait(time.Minute)
	ann.do("GET /v1/me", nil)
}

func TestAnAddressIsLimitedOnTheRoutesThatNeedNoKey(t *testing.T) {
	options := gateway.Options{DB: dbtest.New(t), RateLimit: 6000}
	u, other := openWith(t, options).nobody(), openWith(t, options).nobody()
	ann := u.member("acme", "ann")
	routes := []string{"POST /v1/invites/redeem", "POST /v1/deposits", "POST /v1/wallet/challenges", "POST /v1/wallet/keys", "GET /ui/sign-in/wrong"}
	from := func(u user, address, route string) int {
		r := u.request(route, "{")
		r.RemoteAddr = address
		return u.serve(r).Code
	}
	for i := range 120 {
		if from(u, fmt.Sprintf("[2001:db8::%x]:9", i), routes[i%len(routes)]) == http.StatusTooManyRequests {
			t.Fatalf("request %d was refused", i+1)
		}
	}
	const spent = "[2001:db8::ffff]:9"
	for _, route := range routes {
		equal(t, route, from(u, spent, route), http.StatusTooManyRequests)
	}
	for range 12 {
		from(other, spent, routes[0])
	}
	equal(t, "at another gateway, once it has reported", from(other, spent, routes[0]), http.StatusTooManyRequests)
	equal(t, "a probe", from(u, spent, "GET /healthz"), http.StatusOK)
	equal(t, "with a key", from(ann, spent, "GET /v1/me"), http.StatusOK)
	equal(t, "another address", from(u, "198.51.100.7:9", routes[0]), http.StatusBadRequest)
	u.wait(time.Minute)
	equal(t, "a minute later", from(u, spent, routes[0]), http.StatusBadRequest)
}

func TestAStalledBodyIsRefused(t *testing.T) {
	w := newWorld(t)
	w.SetPatience(50 * time.Millisecond)
	server := httptest.NewServer(w)
	defer server.Close()
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	fmt.Fprint(conn, "POST /v1/invites/redeem HTTP/1.1\r\nHost: memo\r\nContent-Length: 100\r\n\r\n{")
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var answer protocol.ErrorBody
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Error.Code != api.TooSlow {
		t.Errorf("got %s, %+v, %v", response.Status, answer.Error, err)
	}
}

func TestLargeBodiesTakeTurns(t *testing.T) {
	ann, _ := team(t)
	ann.SetPatience(10 * time.Millisecond)
	padding := strings.Repeat(" ", 2<<20)
	var uploads []*io.PipeWriter
	var running sync.WaitGroup
	for range 4 {
		r := ann.request("POST W/facts", nil)
		body, upload := io.Pipe()
		r.Body, r.ContentLength, uploads = body, -1, append(uploads, upload)
		running.Go(func() { equal(t, "an upload", errorCode(t, ann.serve(r)), "") })
		fmt.Fprint(upload, "{}", padding)
	}
	wantRetry(t, ann.send("POST W/facts", "{}"+padding), api.Unavailable)
	ann.note("a small one goes ahead")
	for _, upload := range uploads {
		upload.Close()
	}
	running.Wait()
	ann.do("POST W/facts", "{}"+padding)
}

func TestOnlyATrustedProxySaysWhoCalled(t *testing.T) {
	u := openWith(t, gateway.Options{DB: dbtest.New(t), TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}).nobody()
	for _, c := range []struct{ peer, forwarded, want string }{
		{"10.0.0.1:9", "198.51.100.7", "198.51.100.7"},
		{"10.0.0.1:9", "203.0.113.1, 198.51.100.7, 10.0.0.2", "198.51.100.7"},
		{"10.0.0.1:9", "unknown", "10.0.0.1"},
		{"192.0.2.1:9", "198.51.100.7", "192.0.2.1"},
	} {
		u.log.Reset()
		r := u.request("GET /v1/me", nil)
		r.RemoteAddr = c.peer
		r.Header.Set("X-Forwarded-For", c.forwarded)
		u.serve(r)
		mentions(t, u.log.String(), " from="+c.want+" ")
	}
}
