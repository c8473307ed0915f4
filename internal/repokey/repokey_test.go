package repokey_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/memo/memo/internal/repokey"
)

func TestEverySpellingGivesOneKey(t *testing.T) {
	for want, remotes := range map[string][]string{
		"github.com/acme/shop": {
			"git@github.com:acme/shop.git", "github.com:acme/shop", "git@github.com:/acme/shop",
			"ssh://git@github.com/acme/shop.git", "ssh://git@github.com:22/acme/shop", "ssh://git@github.com:acme/shop",
			"git+ssh://git@github.com/acme/shop", "ssh://git@ssh.github.com:443/acme/shop.git",
			"git://github.com/acme/shop.git/", "HTTPS://GitHub.com/Acme/Shop.GIT", "http://www.github.com./acme//shop/",
			"https://github.com:443/acme/shop?ref=a@b#top", "https://me:p@ss@github.com/acme/shop", " github.com/acme/shop\r\n",
			"git@github.com-work:acme/shop.git", "gcrypt::https://github.com/acme/shop",
		},
		"dev.azure.com/acme/web%20shop/api": {
			"git@ssh.dev.azure.com:v3/acme/Web%20Shop/api", "https://acme@dev.azure.com/acme/Web%20Shop/_git/api",
			"https://acme.visualstudio.com/DefaultCollection/Web Shop/_git/api", "acme@vs-ssh.visualstudio.com:v3/acme/Web%20Shop/api",
		},
		"dev.azure.com/acme/api/api": {"https://dev.azure.com/acme/_git/api", "git@ssh.dev.azure.com:v3/acme/api/api"},
		"gitlab.com/a/b/c":           {"ssh://git@altssh.gitlab.com:443/a/b/c.git"},
		"git.sr.ht/~me/shop":         {"git@git.sr.ht:~me/shop", "https://git.sr.ht/~me/shop"},
		"box/shop":                   {"box:shop.git", "ssh://box/~/shop"},
		"[::1]/shop":                 {"ssh://git@[0:0::1]:2222/shop", "git@[::1]:shop"},
		"github.com-x.example/a":     {"https://github.com-x.example/a"},
		"/srv/My%20Repos/Shop":       {"/srv/My Repos/Shop.git", "file:///srv/My%20Repos/Shop/.git/", "file://localhost/srv/x/../My Repos/Shop"},
		"/c:/repos/shop":             {`C:\Repos\shop`, "file:///C:/repos/shop.git"},
		"git-codecommit.us-east-1.amazonaws.com/v1/repos/shop": {"codecommit::us-east-1://dev@shop"},
	} {
		for _, remote := range append(remotes, want) {
			if got, err := repokey.Normalize(remote); got != want || err != nil {
				t.Errorf("Normalize(%q) = %q, %v; want %q", remote, got, err, want)
			}
		}
	}
}

func TestBadRemotesNameTheCause(t *testing.T) {
	for remote, cause := range map[string]string{
		" ": "empty", "../shop": "relative", "~/shop": "relative", "https://github.com/": "no repository",
		"shop": "no repository", "https:///a": "host", "https://a:b/c": "host", "a b/c": "host",
		"h/a\x00b": "control", "h/\xff": "UTF-8", "https://u:1/2@h/r": "%2F", "h/" + strings.Repeat("a", 2000): "long",
	} {
		if _, err := repokey.Normalize(remote); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Normalize(%q) error = %v; want one that says %q", remote, err, cause)
		}
	}
}

func join(r *rand.Rand, most int, pieces ...string) string {
	var b strings.Builder
	for range 1 + r.IntN(most) {
		b.WriteString(pieces[r.IntN(len(pieces))])
	}
	return b.String()
}

func TestAKeyMapsToItself(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	keys := 0
	for range 200_000 {
		remote := join(r, 9, "https://", "ssh://", "file://", "git@", "github.com", "dev.azure.com", "a.visualstudio.com",
			"/", "/", "/", ":", "::", "A", "é", "İ", ".git", "..", ".", "~", "%", "%2F", "%25", "%0a", " ", "?", "@", "22", "_git", "v3", "[::1]", `\`)
		key, err := repokey.Normalize(remote)
		if err != nil {
			continue
		}
		if keys++; !isNormal(key) {
			again, err := repokey.Normalize(key)
			t.Fatalf("%q gives %q, which gives %q, %v", remote, key, again, err)
		}
	}
	if keys < 10_000 {
		t.Fatalf("only %d remotes parsed", keys)
	}
}

func TestACredentialReachesNeitherKeyNorError(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		password := "zq" + join(r, 5, "zq", "@", ":", "/", "#", "?", "%2F", "%", "!", " ") + "zq"
		for _, remote := range []string{
			"https://me:" + password + "@example.com/a/b", "ssh://me:" + password + "@example.com:22/a/b",
			"https://example.com/a/b?token=" + password,
		} {
			key, err := repokey.Normalize(remote)
			if strings.Contains(key, "zq") || err != nil && strings.Contains(err.Error(), "zq") {
				t.Fatalf("Normalize(%q) = %q, %v", remote, key, err)
			}
		}
	}
}

func TestRandomKeys(t *testing.T) {
	key := repokey.Random()
	if !repokey.IsRandom(key) || !isNormal(key) || key == repokey.Random() {
		t.Errorf("Random() = %q, which is not a fresh, valid, random key", key)
	}
	if repokey.IsRandom("github.com/acme/shop") || repokey.IsRandom("no-remote/shop") {
		t.Error("a remote's key passes for a random one")
	}
	if isNormal("") || isNormal("https://github.com/acme/shop") {
		t.Error("a string that is not normalized passes for a key")
	}
}

// isNormal reports whether key is one that Normalize or Random can return.
func isNormal(key string) bool {
	normal, err := repokey.Normalize(key)
	return err == nil && normal == key
}
