// Package gatewayurl reads a gateway's address, the same way on both sides.
package gatewayurl

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/memo/memo/internal/problem"
)

// Normalize gives every spelling of a gateway's address one form, under which
// its key is kept. Its errors do not repeat the address, which may hold a secret.
func Normalize(address string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return "", problem.New("the gateway's address is not a URL", "write it as https://memo.example.com or http://127.0.0.1:7411")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return "", problem.New("the gateway's URL takes no user, password, query or fragment", "pass a key in MEMO_API_KEY")
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort) + strings.TrimRight(u.EscapedPath(), "/"), nil
}

// InTheClear reports whether a key sent to the URL would cross a network
// unencrypted.
func InTheClear(gatewayURL string) bool {
	return strings.HasPrefix(gatewayURL, "http://") && !IsLoopback(gatewayURL)
}

// IsLoopback reports whether the URL names this machine.
func IsLoopback(gatewayURL string) bool {
	u, err := url.Parse(gatewayURL)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && address.IsLoopback()
}
