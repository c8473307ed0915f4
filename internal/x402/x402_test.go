package x402

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type vectors struct {
	PrivateKey, Address string
	Now                 int64
	Vectors             []struct {
		Name, Digest   string
		Message        Authorization
		PaymentPayload any
		Headers        map[string]string
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(t *testing.T) (v vectors, w *Wallet, required Required) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile("testdata/vectors.json")), &v); err != nil || len(v.Vectors) != 2 {
		t.Fatal(len(v.Vectors), err)
	}
	return v, must(ParseWallet(v.PrivateKey)), must(Decode[Required](v.Vectors[0].Headers["PAYMENT-REQUIRED"]))
}

func TestPaymentsMatchTheOfficialClients(t *testing.T) {
	all, wallet, _ := load(t)
	if wallet.Address.String() != all.Address {
		t.Errorf("the address is %s", wallet.Address)
	}
	for _, v := range all.Vectors {
		required := must(Decode[Required](v.Headers["PAYMENT-REQUIRED"]))
		var got any
		header := Encode(*must(wallet.pay(required, 10000, time.Unix(all.Now, 0), v.Message.Nonce)))
		if err := json.Unmarshal(must(base64.StdEncoding.DecodeString(header)), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(v.PaymentPayload, got); diff != "" {
			t.Errorf("%s: %s", v.Name, diff)
		}
		theirs := must(Decode[Payment](v.Headers["PAYMENT-SIGNATURE"]))
		transfer := must(theirs.Check())
		if digest := transfer.Network.digest(v.Message).String(); digest != v.Digest || transfer.Offer() != required.Accepts[0] {
			t.Errorf("%s: digest %s, offer %+v", v.Name, digest, transfer.Offer())
		}
	}
}

func TestAWalletSignsOnlyWhatWasAsked(t *testing.T) {
	for want, change := range map[string]func(*Required, *Offer){
		"units of USDC":   func(_ *Required, o *Offer) { o.Amount = "10001" },
		"not the USDC":    func(_ *Required, o *Offer) { o.Asset = o.PayTo },
		"USDC of Base Se": func(_ *Required, o *Offer) { o.Extra.Name = "Other" },
		"USDC of Base (":  func(_ *Required, o *Offer) { o.Network = "eip155:8453" },
		"the network":     func(_ *Required, o *Offer) { o.Network = "eip155:1" },
		"scheme":          func(_ *Required, o *Offer) { o.Scheme = "upto" },
		"payee":           func(_ *Required, o *Offer) { o.PayTo = Address{}.String() },
		"no time":         func(_ *Required, o *Offer) { o.MaxTimeoutSeconds = 0 },
		"version 1":       func(r *Required, _ *Offer) { r.Version = 1 },
		"no way":          func(r *Required, _ *Offer) { r.Accepts = nil },
	} {
		_, wallet, required := load(t)
		change(&required, &required.Accepts[0])
		if _, err := wallet.Pay(required, 10000, time.Now()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	_, wallet, required := load(t)
	required.Accepts[0].MaxTimeoutSeconds = 1 << 40
	if a := must(wallet.Pay(required, 10000, time.Unix(1000, 0))).Payload.Authorization; a.ValidBefore != 1300 {
		t.Errorf("it is valid before %d", a.ValidBefore)
	}
}

func TestAnAlteredPaymentFailsItsCheck(t *testing.T) {
	_, wallet, required := load(t)
	for i, change := range []func(*Payment, *Authorization){
		func(_ *Payment, a *Authorization) { a.Nonce[0]++ },
		func(_ *Payment, a *Authorization) { a.From[0]++ },
		func(_ *Payment, a *Authorization) { a.ValidBefore++ },
		func(p *Payment, a *Authorization) { a.Value, p.Accepted.Amount = 5, "5" },
		func(p *Payment, _ *Authorization) { p.Accepted.Amount = "5" },
		func(p *Payment, a *Authorization) { p.Accepted.PayTo = a.From.String() },
		func(p *Payment, _ *Authorization) { p.Payload.Signature = "0x" },
	} {
		p := must(wallet.Pay(required, 10000, time.Now()))
		change(p, &p.Payload.Authorization)
		if _, err := p.Check(); err == nil {
			t.Errorf("change %d passed", i)
		}
	}
}

func TestAWalletsKeyIsNeverSpelled(t *testing.T) {
	v, wallet, _ := load(t)
	digits := v.PrivateKey[2:]
	for _, spelling := range []string{digits, " 0X" + strings.ToUpper(digits) + "\r\n"} {
		if must(ParseWallet(spelling)).Address != wallet.Address {
			t.Errorf("%q is another wallet", spelling)
		}
	}
	for _, bad := range []string{"", digits[1:], digits + "00", digits[:63] + "g", strings.Repeat("0", 64), strings.Repeat("f", 64), v.Address} {
		if _, err := ParseWallet(bad); err == nil || strings.Contains(err.Error(), digits[8:16]) {
			t.Errorf("%q: %v", bad, err)
		}
	}
	if text := fmt.Sprintf("%v %+v %#v", wallet, *wallet, wallet); strings.Contains(text, digits[8:16]) {
		t.Error(text)
	}
}

func TestAddressesWithTyposAreRefused(t *testing.T) {
	const good = "0x70997970C51812dc3A010C7d01b50e0d17dc79C8"
	if got := must(ParseAddress(strings.ToLower(good))).String(); got != good {
		t.Error(got)
	}
	for _, bad := range []string{good[:41] + "9", good[:41], good[2:], ""} {
		if _, err := ParseAddress(bad); err == nil {
			t.Errorf("%q passed", bad)
		}
	}
}

func TestAmountsAreExact(t *testing.T) {
	for text, want := range map[string]Amount{"5": 5_000_000, "$0.29": 290_000, ".5": 500_000, "1.005": 1_005_000, "0.0000010": 1, "1000.": MaxAmount} {
		if got, err := ParseDeposit(text); got != want || err != nil {
			t.Errorf("%q is %d, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"0": "zero", "0.000": "zero", "-1": "negative", "0.0000001": "finer", "1000.000001": "limit", "99999999999999999999": "limit",
		"": "not a number", ".": "not a number", "1e3": "not a number", "1,5": "not a number", "1.2.3": "not a number", "NaN": "not a number", "+1": "not a number",
	} {
		if _, err := ParseDeposit(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		if a := random.Int64N(int64(MaxAmount)) >> random.IntN(30); must(ParseUSD(Amount(a).String())) != Amount(a) {
			t.Fatalf("%d is spelled %s", a, Amount(a))
		}
	}
}
