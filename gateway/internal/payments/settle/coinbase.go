package settle

import (
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	coinbaseHost = "api.cdp.coinbase.com"
	tokenLife    = 2 * time.Minute
)

// A CoinbaseKey is a secret API key of the Coinbase Developer Platform.
type CoinbaseKey struct{ ID, Secret string }

// signer returns a maker of tokens, each good for a POST to one route.
func (k CoinbaseKey) signer() (func(route *url.URL) (string, error), error) {
	id := strings.TrimSpace(k.ID)
	if id == "" || k.Secret == "" {
		return nil, errors.New("the facilitator needs a Coinbase API key; set both CDP_API_KEY_ID and CDP_API_KEY_SECRET")
	}
	method, secret, err := parseSecret(k.Secret)
	return func(route *url.URL) (string, error) {
		now := time.Now()
		token := jwt.NewWithClaims(method, jwt.MapClaims{
			"iss": "cdp", "sub": id, "uris": []string{"POST " + route.Host + path.Join("/", route.EscapedPath())},
			"iat": now.Unix(), "nbf": now.Unix(), "exp": now.Add(tokenLife).Unix(),
		})
		var nonce [16]byte
		_, _ = rand.Read(nonce[:]) // it never fails
		token.Header["kid"], token.Header["nonce"] = id, hex.EncodeToString(nonce[:])
		return token.SignedString(secret)
	}, err
}

// parseSecret takes one as Coinbase hands it out, even with its line ends written \n.
func parseSecret(text string) (jwt.SigningMethod, any, error) {
	text = strings.TrimSpace(strings.ReplaceAll(text, `\n`, "\n"))
	if raw, err := base64.StdEncoding.DecodeString(text); err == nil && len(raw) == ed25519.PrivateKeySize {
		return jwt.SigningMethodEdDSA, ed25519.NewKeyFromSeed(raw[:ed25519.SeedSize]), nil
	}
	if key, err := jwt.ParseECPrivateKeyFromPEM([]byte(text)); err == nil && key.Curve == elliptic.P256() {
		return jwt.SigningMethodES256, key, nil
	}
	return nil, nil, errors.New("CDP_API_KEY_SECRET is neither an Ed25519 key in base64 nor an ECDSA key in PEM; copy it whole from Coinbase's portal")
}
