package repokey_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/internal/repokey"
)

func noSettings(string) string { return "" }

// machine returns the environment of a user who has the files.
func machine(t *testing.T, files map[string]string) func(string) string {
	home := t.TempDir()
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return func(name string) string { return map[string]string{"HOME": home}[name] }
}

// identify takes "WRITTEN -> FETCHED" for a remote that insteadOf rewrites.
func identify(t *testing.T, remote string, getenv func(string) string) repokey.Repo {
	t.Helper()
	written, fetched, rewritten := strings.Cut(remote, " -> ")
	if !rewritten {
		fetched = written
	}
	repo, err := repokey.Identify(written, fetched, getenv)
	if err != nil {
		t.Errorf("%s: %v", remote, err)
	}
	if stored, err := repokey.Normalize(fetched); err == nil && !repo.Has(stored) {
		t.Errorf("%s is %+v, which loses the key that gateways may hold, %s", remote, repo, stored)
	}
	return repo
}

func TestEveryWayToARepoGivesOneKey(t *testing.T) {
	getenv := machine(t, map[string]string{
		".ssh/config": "\ufeffInclude config.d/* ~/more\r\nHost github-work gh.*\r\n\tHostName=github.com # work\r\nHost github.com\nHostName 140.82.112.3\n" +
			"Host git.corp.test\nHostname localhost\nHost gitlab.com-corp\nHostName \"gitlab.corp.test\"\nHost *.short\nHostName %h.corp.test\n" +
			"Match exec \"exit 0\"\nHostName wrong.test\nMatch originalhost azure\nHostName ssh.dev.azure.com\nInclude config\n",
		".ssh/config.d/a": "Host port443\nHostName ssh.github.com\n",
		"more":            "Host bb\nHostName git.corp.test\n",
		".aws/config":     "[default]\nregion = us-east-1\n[profile china]\r\nregion=cn-north-1\r\n",
	})
	for want, remotes := range map[string][]string{
		"github.com/acme/shop": {
			"git@github-work:acme/shop", "ssh://git@GitHub-Work:22/acme/shop.git", "gh.me:acme/shop", "port443:acme/shop", "git@github.com:acme/shop",
			"gcrypt::github-work:acme/shop", "persistent-https://github.com/acme/shop",
			"https://github.com/acme/shop -> https://mirror.corp.test/github/acme/shop", "git@github-work:acme/shop -> /srv/mirror/shop.git",
			"gh:acme/shop -> git@github-work:acme/shop", "gh://shop -> https://github.com/acme/shop",
			"https://old.corp.test/shop -> https://github.com/acme/shop",
		},
		"git.corp.test/pay/shop": {
			"https://ann@git.corp.test/scm/PAY/shop.git", "https://git.corp.test:8443/bitbucket/scm/pay/shop", "ssh://git@git.corp.test:7999/pay/shop.git",
			"bb:pay/shop", "git@ssh.git.corp.test:pay/shop", "https://git.corp.test/a/pay/shop", "https://git.corp.test/r/a/pay/shop",
			"https://git.corp.test/pay/shop -> https://cache.corp.test/pay/shop", "corp:shop -> https://git.corp.test/scm/pay/shop",
		},
		"git.corp.test/~ann/shop":      {"https://git.corp.test/scm/~ann/shop.git", "ssh://git@git.corp.test:7999/~ann/shop.git"},
		"gerrit.corp.test/shop":        {"https://gerrit.corp.test/a/shop", "https://gerrit.corp.test/r/shop", "ssh://ann@gerrit.corp.test:29418/shop"},
		"gitlab.corp.test/acme/shop":   {"git@gitlab.com-corp:acme/shop"},
		"git.short.corp.test/acme/web": {"git.short:acme/web"},
		"dev.azure.com/acme/web/api": {
			"git@azure:v3/acme/web/api", "git@ssh.dev.azure.com:v3/acme/web/api", "ssh://acme@vs-ssh.visualstudio.com:22/web/_ssh/api",
			"acme@vs-ssh.visualstudio.com:v3/acme/web/api", "https://acme@dev.azure.com/acme/web/_git/api",
		},
		"git-codecommit.us-east-1.amazonaws.com/v1/repos/shop": {
			"codecommit://shop", "codecommit://default@Shop", "codecommit::us-east-1://china@shop",
			"ssh://KEYID@git-codecommit.us-east-1.amazonaws.com/v1/repos/shop", "https://git-codecommit.us-east-1.amazonaws.com/v1/repos/shop",
		},
		"git-codecommit.cn-north-1.amazonaws.com.cn/v1/repos/shop": {"codecommit://china@shop", "codecommit::cn-north-1://shop"},
		"codecommit/shop": {"codecommit://unknown@shop"},
		// These only look like another server's prefix.
		"github.com/a/shop":              {"https://github.com/a/shop"},
		"gitlab.com/scm/pay/shop":        {"https://gitlab.com/scm/pay/shop"},
		"gitlab.corp.test/a/pay/shop":    {"https://gitlab.corp.test/a/pay/shop"},
		"git.corp.test/scm/shop":         {"https://git.corp.test/scm/shop"},
		"git.corp.test/scm/pay/shop":     {"git@git.corp.test:scm/pay/shop"},
		"git.kernel.org/pub/scm/git/git": {"https://git.kernel.org/pub/scm/git/git.git"},
		"github-work/acme/shop":          {"https://github-work/acme/shop"},
	} {
		for _, remote := range append(remotes, want) {
			if got := identify(t, remote, getenv); got.Key != want {
				t.Errorf("%s is %s; want %s", remote, got.Key, want)
			}
		}
	}
}

func TestOnlyAServersOwnSpellingsAreAliases(t *testing.T) {
	getenv := machine(t, map[string]string{".ssh/config": "Host work\nHostName github.com\n"})
	for remote, want := range map[string][]string{
		"ssh://git@git.corp.test:7999/pay/shop": {"git.corp.test/scm/pay/shop"},
		"https://git.corp.test/scm/pay/shop":    {"git.corp.test/scm/pay/shop"},
		"ssh://git.corp.test:29418/shop":        {"git.corp.test/a/shop"},
		"git@git.corp.test:pay/shop":            nil,
		"git@bitbucket.org:pay/shop":            nil,
		"work:acme/shop":                        nil,

		"https://github.com/acme/shop -> https://mirror.test/shop": nil,
	} {
		if got := identify(t, remote, getenv).Aliases; !slices.Equal(got, want) {
			t.Errorf("%s has the aliases %q; want %q", remote, got, want)
		}
	}
}

func TestAHelpersOwnAddressGivesAKeyThatHidesIt(t *testing.T) {
	seen := map[string]bool{}
	for _, remote := range []string{"rad://zqzq1", "rad://zqzq2", "ext::tunnel --token zqzq %S shop", "ext::tunnel --token zqzq %S blog"} {
		key := identify(t, remote, noSettings).Key
		if seen[key] || strings.Contains(key, "zqzq") || repokey.Owner(key) != "" {
			t.Errorf("%s is %s", remote, key)
		}
		seen[key] = true
	}
}

func TestOwners(t *testing.T) {
	for key, want := range map[string]string{
		"github.com/acme/shop": "github.com/acme", "gitlab.com/acme/web/shop": "gitlab.com/acme", "dev.azure.com/acme/web/api": "dev.azure.com/acme",
		"git.corp.test/~ann/shop": "git.corp.test/~ann", "box/home/ann/shop": "box/home/ann",
		"gitlab.corp.test/acme/shop": "gitlab.corp.test/acme", "gitlab.corp.test/gitlab/acme/shop": "gitlab.corp.test/gitlab/acme",
		"gitlab.corp.test/tools/code/ann/diary": "gitlab.corp.test/tools/code/ann",
		"/srv/git/shop":                         "", "gerrit.corp.test/shop": "", repokey.Random(): "", "git-codecommit.us-east-1.amazonaws.com/v1/repos/shop": "", "": "",
	} {
		if got := repokey.Owner(key); got != want {
			t.Errorf("the owner of %q is %q; want %q", key, got, want)
		}
	}
}

// checkKeys wants keys that a gateway stores as they are, among them the remote's literal one.
func checkKeys(t *testing.T, remote string, getenv func(string) string) {
	literal, literalErr := repokey.Normalize(remote)
	repo, err := repokey.Identify(remote, remote, getenv)
	if err != nil {
		if literalErr == nil && !strings.HasPrefix(strings.ToLower(strings.TrimSpace(remote)), "codecommit:") {
			t.Fatalf("%q has the key %q, and yet: %v", remote, literal, err)
		}
		return
	}
	if literalErr == nil && !repo.Has(literal) || slices.ContainsFunc(repo.Keys(), func(key string) bool { return !isNormal(key) }) {
		t.Fatalf("%q, or %q, is %+v", remote, literal, repo)
	}
}

func TestEveryKeyOfARepoMapsToItself(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 30_000 {
		checkKeys(t, join(r, 1, "", "https://", "ssh://", "git@", "x::", "x://", "codecommit://", "codecommit::r://")+
			join(r, 8, "github.com", "gerrit", "stash", "ssh.", "vs-ssh.visualstudio.com", "/scm", "/a", "/r", "/", ":", ":7999", "A", "İ", ".git", "..", "~", "%2F", " ", "@"), noSettings)
	}
}

func TestDifferentReposOnOneServerKeepDifferentKeys(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, server := range []string{"https://github.com/", "https://gitlab.corp.test/", "git@git.corp.test:", "https://gerrit.test/a/"} {
		paths := map[string]string{}
		for range 2000 {
			path := join(r, 3, "a/", "scm/", "r/", "pay/", "~ann/") + "shop"
			key := identify(t, server+path, noSettings).Key
			if other, seen := paths[key]; seen && other != path {
				t.Fatalf("on %s, %s and %s are both %s", server, path, other, key)
			}
			paths[key] = path
		}
	}
}

func TestHostNamesAreThoseThatSSHFinds(t *testing.T) {
	if _, err := exec.LookPath("ssh"); err != nil {
		t.Skip("ssh is not installed")
	}
	r := rand.New(rand.NewPCG(9, 10))
	for range 40 {
		getenv := machine(t, map[string]string{".ssh/config": ""})
		main, included := filepath.Join(getenv("HOME"), ".ssh", "config"), filepath.Join(getenv("HOME"), "more")
		var shown string
		for _, name := range []string{main, included} {
			var text string
			for i := range 8 {
				text += join(r, 1, "Host work", "host w* !web", "Host=?e* other", "Host *", "Match originalhost web,work", "Match !host work", "Match all",
					"# Host work", fmt.Sprintf("  HostName n%d.test", i), fmt.Sprintf("hostname = \"%%h.n%d.test\"", i), "Include "+included+"*") + "\n"
			}
			if name == included {
				text = strings.ReplaceAll(text, "Include", "#")
			}
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			shown += "-- " + name + "\n" + text
		}
		for _, host := range []string{"work", "web"} {
			out, err := exec.Command("ssh", "-G", "-F", main, host).Output() // -G connects to nothing
			if err != nil {
				t.Fatalf("ssh: %v\n%s", err, shown)
			}
			_, want, _ := strings.Cut(string(out), "\nhostname ")
			if got := identify(t, host+":shop", getenv).Key; got != strings.Fields(want)[0]+"/shop" {
				t.Fatalf("%s:shop is %s, and ssh says %s\n%s", host, got, strings.Fields(want)[0], shown)
			}
		}
	}
}
