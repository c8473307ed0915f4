package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/internal/x402/x402test"
)

// rig is the official x402 packages, on a local chain.
type rig struct {
	t          *testing.T
	url, chain string
}

func startRig(t *testing.T) rig {
	const folder = "internal/x402/testdata/official"
	dir, _ := filepath.Abs(filepath.Join("..", "..", folder))
	anvil := filepath.Join(dir, "node_modules", "@foundry-rs", "anvil-linux-amd64", "bin", "anvil")
	for _, program := range []string{"node", anvil} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
			t.Skip("it needs Linux on amd64, Node, and `npm install` in " + folder)
		}
	}
	chain := listening(t, anvil, "--host", "127.0.0.1", "--port", "0", "--chain-id", "84532", "--accounts", "1")
	return rig{t, listening(t, "node", filepath.Join(dir, "rig.mjs"), chain), chain}
}

// listening runs a server until the test ends, and returns its URL.
func listening(t *testing.T, program string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.Stderr = []string{"HOME=" + t.TempDir()}, os.Stderr
	_, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), "Listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return "http://" + address
		}
	}
	t.Fatalf("%s did not start", program)
	return ""
}

func askRig[T any](r rig, route string, in map[string]any) (out T) {
	r.t.Helper()
	body, _ := json.Marshal(in)
	response, err := http.Post(r.url+route, "application/json", bytes.NewReader(body))
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ = io.ReadAll(response.Body); json.Unmarshal(body, &out) != nil {
		r.t.Fatalf("%s: %s", route, body)
	}
	return out
}

func (r rig) holds(address string, want x402.Amount) {
	r.t.Helper()
	if got := askRig[x402.Amount](r, "/balance", map[string]any{"address": address}); got != want {
		r.t.Errorf("%s holds %s, not %s", address, got, want)
	}
}

func TestPayingThroughTheOfficialPackagesOnALocalChain(t *testing.T) {
	t.Parallel()
	r := startRig(t)
	url, _ := serveGateway(t, "--pay-to", x402test.Payee, "--facilitator", r.url, "--network", x402test.NetworkID, "--chain-rpc", r.chain, "--price-sync", "0.25")
	type wallet struct{ Key, Address string }
	ours, theirs := askRig[wallet](r, "/wallet", map[string]any{"units": 8_000_000}), askRig[wallet](r, "/wallet", map[string]any{"units": 1_000_000})
	wantBalance := func(status client.Status, want int64) {
		t.Helper()
		if status.Balance == nil || status.Balance.Amount != want {
			t.Errorf("the balance is %+v, not %d", status.Balance, want)
		}
	}

	ann := shopper(t, ours.Key)
	wantBalance(decoded[client.Status](ann, "init", "--gateway", url, "--pay", "--usd", "5"), 4_750_000)
	r.holds(ours.Address, 3_000_000)
	r.holds(x402test.Payee, 5_000_000)

	if out, err := ann.command("init", "--pay", "--usd", "4").CombinedOutput(); err == nil || !bytes.Contains(out, []byte("too little USDC")) {
		t.Errorf("a payment of more than the wallet holds: %v, %s", err, out)
	}

	// Only the chain can tell the gateway that this one moved.
	askRig[bool](r, "/lose-next-answer", nil)
	wantBalance(decoded[client.Status](ann, "init", "--pay", "--usd", "1.000001"), 5_750_001)
	r.holds(ours.Address, 1_999_999)

	bought := askRig[struct {
		Receipt x402.Settlement
		Me      api.Me
	}](r, "/buy", map[string]any{"key": theirs.Key, "gateway": url, "usd": "0.75"})
	if !bought.Receipt.Success || bought.Receipt.Payer != theirs.Address || bought.Receipt.Transaction == "" {
		t.Errorf("the official client's receipt is %+v", bought.Receipt)
	}
	bob := shopper(t, "")
	wantBalance(decoded[client.Status](bob.in(bob.dir, "MEMO_GATEWAY_URL="+url, "MEMO_API_KEY="+bought.Me.Key.Secret), "status"), 750_000)
	r.holds(theirs.Address, 250_000)
	r.holds(x402test.Payee, 6_750_001)
}
