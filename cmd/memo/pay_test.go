package main

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/internal/x402/x402test"
)

type (
	chainKey struct{}
	// testChain is a script's facilitator and chain, once it has asked for them.
	testChain struct {
		t       testing.TB
		network *x402test.Network
	}
)

func (t *testChain) payments() *gateway.Payments {
	if t.network == nil {
		return nil
	}
	return &gateway.Payments{
		PayTo: x402test.Payee, Network: x402test.NetworkID, Facilitator: t.network.URL, ChainRPC: t.network.URL + "/rpc",
		MinDeposit: 1000, MaxDeposit: int64(100 * x402.Dollar), Prices: api.Prices{Write: 1000, Lens: 2000, Search: 1000, Sync: 10_000},
	}
}

func scriptFacilitator(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value(chainKey{}).(*testChain)
	if t.network == nil {
		t.network = x402test.New(t.t, time.Now)
	}
	t.network.Fail(x402test.Fault(strings.TrimPrefix(args[0], "up")))
}

func scriptWallet(ts *testscript.TestScript, _ bool, args []string) {
	amount, err := x402.ParseUSD(args[0])
	ts.Check(err)
	_, key := ts.Value(chainKey{}).(*testChain).network.NewWallet(amount)
	ts.Setenv(client.WalletVariable, key)
}

func scriptReceived(ts *testscript.TestScript, _ bool, args []string) {
	network := ts.Value(chainKey{}).(*testChain).network
	if got := fmt.Sprint(network.Received().Decimal(), " ", network.Payments()); got != strings.Join(args, " ") {
		ts.Fatalf("the dollars received and the payments sent are %s", got)
	}
}

// shopper is in a new clone with one source file, and has a wallet's key.
func shopper(t *testing.T, walletKey string) person {
	p := newPerson(t, t.TempDir())
	cmd := exec.Command("sh", "-c", `git init -q && git remote add origin https://example.com/acme/shop && echo 'export const a = 1' >a.ts &&
		git add . && git -c user.name=Ann -c user.email=ann@example.com commit -qm Start`)
	cmd.Dir, cmd.Env = p.dir, p.env
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	return p.in(p.dir, client.WalletVariable+"="+walletKey)
}

// paidGateway serves a gateway that takes payments, behind a handler of the test's.
func paidGateway(t *testing.T, serve func(g http.Handler, w http.ResponseWriter, r *http.Request)) (string, *x402test.Network) {
	testChain := &testChain{t, x402test.New(t, time.Now)}
	g, err := gateway.Open(t.Context(), gateway.Options{DB: dbtest.New(t), Payments: testChain.payments()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = g.Close() })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(g, w, r) }))
	t.Cleanup(server.Close)
	return server.URL, testChain.network
}

func TestAClientKilledAtAnyCallPaysOnce(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var victim *exec.Cmd
	var fuse int // two steps to a call: before the gateway hears it, and after
	url, network := paidGateway(t, func(g http.Handler, w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if fuse -= 2; fuse != -2 && fuse != -1 {
			g.ServeHTTP(w, r)
			return
		}
		if fuse == -1 {
			g.ServeHTTP(httptest.NewRecorder(), r)
		}
		_ = victim.Process.Kill()
	})
	args := []string{"init", "--gateway", url, "--pay", "--usd", "1"}
	for step := 0; ; step++ {
		_, key := network.NewWallet(5 * x402.Dollar)
		ann := shopper(t, key)
		mu.Lock()
		victim, fuse = ann.command(args...), step
		err := victim.Start()
		mu.Unlock()
		if err != nil {
			t.Fatal(err)
		}
		if victim.Wait() == nil {
			if step < 20 {
				t.Fatalf("it took only %d steps", step)
			}
			return
		}
		balance := decoded[client.Status](ann, args...).Balance
		if balance.Deposited != 1_000_000 || balance.Amount != 990_000 || network.Payments() != step+1 || network.Received() != x402.Amount(step+1)*x402.Dollar {
			t.Fatalf("after step %d: %+v, and %s received in %d payments", step, balance, network.Received(), network.Payments())
		}
	}
}

func TestAGatewayCannotRaiseTheAmount(t *testing.T) {
	url, network := paidGateway(t, func(g http.Handler, w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/deposits" {
			r = httptest.NewRequest(r.Method, r.URL.Path, strings.NewReader(`{"usd": "5"}`))
		}
		g.ServeHTTP(w, r)
	})
	_, key := network.NewWallet(5 * x402.Dollar)
	out, err := shopper(t, key).command("init", "--gateway", url, "--pay", "--usd", "1").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "nothing was signed") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestAWalletsKeyReachesNoFileOutputRequestOrChild(t *testing.T) {
	scratch := t.TempDir()
	url, network := paidGateway(t, func(g http.Handler, w http.ResponseWriter, r *http.Request) {
		if dump, err := httputil.DumpRequest(r, true); err == nil {
			_ = os.WriteFile(filepath.Join(scratch, "request "+rand.Text()), dump, 0o600)
		}
		g.ServeHTTP(w, r)
	})
	_, key := network.NewWallet(5 * x402.Dollar)
	ann := shopper(t, key)
	ann = ann.in(ann.dir, "MEMO_HOME="+filepath.Join(scratch, "memo"), "MEMO_STATUSLINE_BESIDE=env")
	var output []byte
	for _, fault := range []x402test.Fault{x402test.None, x402test.Down} { // the second leaves its payment on record
		network.Fail(fault)
		out, _ := ann.command("init", "--gateway", url, "--pay", "--usd", "1", "--harness", "claude").CombinedOutput()
		output = append(output, out...)
	}
	child := ann.command("statusline", "-C", t.TempDir())
	environment, _ := child.Output()
	if records, _ := filepath.Glob(filepath.Join(scratch, "memo", "payments", "*.json")); len(records) != 1 || !strings.Contains(string(environment), "MEMO_HOME=") {
		t.Fatalf("there is too little to search: %q, %s, %s", records, output, environment)
	}
	if err := os.WriteFile(filepath.Join(scratch, "output"), append(output, environment...), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, root := range []string{scratch, ann.dir} {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(strings.ToLower(string(data)), key[2:]) {
				t.Errorf("%s has the key", path)
			}
			return nil
		})
	}
}
