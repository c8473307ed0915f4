package protocol

import (
	"strings"
	"testing"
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
		got, err := NormalizeURL(address)
		if got != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %q and %v, want %q", address, got, err, want)
		}
	}
}

func TestOnlyLoopbackIsSafeInPlainHTTP(t *testing.T) {
	for address, want := range map[string]bool{
		"http://localhost:7411": false, "http://127.0.0.2": false, "http://[::1]:1": false, "https://memo.example.com": false,
		"http://memo.example.com": true, "http://localhost.example.com": true, "http://127.0.0.1.example.com": true, "http://192.0.2.1": true,
	} {
		if got := InTheClear(address); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

func FuzzNormalizeURL(f *testing.F) {
	f.Add(" HTTPS://Memo.Example.com:443/a%20b/ ")
	f.Add("http://[::1]:80/")
	f.Fuzz(func(t *testing.T, address string) {
		if once, err := NormalizeURL(address); err == nil {
			if twice, err := NormalizeURL(once); twice != once {
				t.Errorf("%q became %q, and then %q: %v", address, once, twice, err)
			}
		}
	})
}
