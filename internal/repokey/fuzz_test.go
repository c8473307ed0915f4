package repokey_test

import (
	"testing"

	"github.com/memo/memo/internal/repokey"
)

// The gateway normalizes again what a client sends, which must change nothing.
func FuzzNormalize(f *testing.F) {
	for _, seed := range []string{
		"git@github.com:Acme/shop.git", "https://ann:pw@example.com:8443/a/b.git/", "ssh://git@[::1]:22/~ann/shop", "file:///srv/git/shop", `C:\repos\shop`,
		"https://dev.azure.com/acme/p/_git/shop",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, remote string) {
		if key, err := repokey.Normalize(remote); err == nil {
			if again, err := repokey.Normalize(key); again != key {
				t.Errorf("%q became %q, and then %q: %v", remote, key, again, err)
			}
		}
		checkKeys(t, remote, noSettings)
	})
}
