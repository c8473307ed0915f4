package settle

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memo/memo/internal/x402"
)

const keyID = "organizations/o/apiKeys/k"

// A checker verifies a signature without the library that made it.
type checker func(algorithm string, signed, signature []byte) bool

// coinbase starts a facilitator that takes only a fresh token for the route called.
func coinbase(t *testing.T, check checker, answer string) (url string) {
	var nonces sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var header struct{ Alg, Kid, Typ, Nonce string }
		var claims struct {
			Iss, Sub string
			URIs     []string
			Nbf, Exp int64
		}
		parts := append(strings.Split(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), "."), "", "")
		decode := func(i int) []byte {
			data, _ := base64.RawURLEncoding.DecodeString(parts[i])
			return data
		}
		err := errors.Join(json.Unmarshal(decode(0), &header), json.Unmarshal(decode(1), &claims))
		_, replayed := nonces.LoadOrStore(header.Nonce, true)
		now := time.Now().Unix()
		if err != nil || replayed || !check(header.Alg, []byte(parts[0]+"."+parts[1]), decode(2)) ||
			header.Kid != keyID || header.Typ != "JWT" || claims.Iss != "cdp" || claims.Sub != keyID ||
			!slices.Equal(claims.URIs, []string{r.Method + " " + r.Host + r.URL.Path}) || claims.Nbf > now || claims.Exp <= now || claims.Exp-claims.Nbf > 120 {
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, answer)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func edwardsKey() (secret string, check checker) {
	public, private, _ := ed25519.GenerateKey(nil)
	return base64.StdEncoding.EncodeToString(private), func(algorithm string, signed, signature []byte) bool {
		return algorithm == "EdDSA" && ed25519.Verify(public, signed, signature)
	}
}

func connect(t *testing.T, url, secret string) *Facilitator {
	t.Helper()
	f, err := NewFacilitator(url, "", CoinbaseKey{keyID, secret})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestCoinbaseGetsAFreshTokenForEachRoute(t *testing.T) {
	edwards, checkEdwards := edwardsKey()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	checkECDSA := func(algorithm string, signed, signature []byte) bool {
		sum := sha256.Sum256(signed)
		return algorithm == "ES256" && len(signature) == 64 &&
			ecdsa.Verify(&key.PublicKey, sum[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:]))
	}
	sec1, _ := x509.MarshalECPrivateKey(key)
	pkcs8, _ := x509.MarshalPKCS8PrivateKey(key)
	asPEM := func(kind string, der []byte, lineEnd string) string {
		return strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})), "\n", lineEnd)
	}
	for name, c := range map[string]struct {
		secret, path string
		check        checker
	}{
		"Ed25519":          {edwards + "\n", "/platform/v2/x402", checkEdwards},
		"SEC 1 on a line":  {asPEM("EC PRIVATE KEY", sec1, `\n`), "/platform/v2/x402/", checkECDSA},
		"PKCS 8 with CRLF": {asPEM("PRIVATE KEY", pkcs8, "\r\n"), "", checkECDSA},
	} {
		f := connect(t, coinbase(t, c.check, `{"isValid": true, "success": true}`)+c.path, c.secret)
		for range 2 {
			refusal, verifyErr := f.Verify(t.Context(), &x402.Payment{})
			result, err := f.Settle(t.Context(), &x402.Payment{})
			if refusal != nil || verifyErr != nil || !result.Settled {
				t.Errorf("%s: got %v, %v, %+v, %v", name, refusal, verifyErr, result, err)
			}
		}
	}
}

func TestARefusedTokenMovesNoMoneyAndNamesTheKey(t *testing.T) {
	_, check := edwardsKey()
	other, _ := edwardsKey()
	_, err := connect(t, coinbase(t, check, `{"success": true}`), other).Settle(t.Context(), &x402.Payment{})
	if !errors.Is(err, ErrNotSent) || !strings.Contains(err.Error(), "check the key") {
		t.Errorf("got %v", err)
	}
}

func TestATransactionThatTimedOutIsNotTakenForRefused(t *testing.T) {
	secret, check := edwardsKey()
	for reason, refused := range map[string]bool{"settle_exact_evm_transaction_confirmation_timed_out": false, "settle_exact_node_failure": false, "settle_exact_failed_onchain": true} {
		result, err := connect(t, coinbase(t, check, `{"success": false, "errorReason": "`+reason+`"}`), secret).Settle(t.Context(), &x402.Payment{})
		if err != nil || result.Settled || (result.Refusal != nil) != refused {
			t.Errorf("%s: got %+v, %v", reason, result, err)
		}
	}
}

func TestABadCoinbaseKeyIsNamedAtTheStart(t *testing.T) {
	for want, key := range map[string]CoinbaseKey{"set both": {Secret: "abababab"}, "neither": {keyID, "abababab"}} {
		_, err := NewFacilitator("https://"+coinbaseHost, "static", key)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "abababab") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAnotherFacilitatorHearsNothingOfACoinbaseKey(t *testing.T) {
	secret, _ := edwardsKey()
	for url, key := range map[string]string{"https://facilitator.example.com": "", "http://127.0.0.1": "static"} {
		f, err := NewFacilitator(url, key, CoinbaseKey{keyID, secret})
		if err != nil {
			t.Fatal(err)
		}
		if token, _ := f.token(f.base); token != key {
			t.Errorf("%s would get %q", url, token)
		}
	}
}
