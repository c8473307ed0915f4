package gitrepo_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/gittest"
)

func TestReadFileRefusesAllButRegularFilesOfTheWorkTree(t *testing.T) {
	g := fresh(t)
	g.Write("../outside.txt", "private")
	g.Git("submodule", "add", "-q", fresh(t).Dir, "lib")
	g.Git("submodule", "add", "-q", fresh(t).Dir, "unfetched")
	g.Commit("submodules")
	g.Git("submodule", "deinit", "-q", "unfetched")
	g.Git("init", "-q", "src/nested")
	g.Write("src/nested/a.ts", "")
	g.Git("init", "-q", "--bare", "mirror")
	for link, target := range map[string]string{"out.txt": "../outside.txt", "up": "..", "in": "src", "dangling": "nothing"} {
		check(os.Symlink(target, filepath.Join(g.Dir, link)))
	}
	check(exec.Command("mkfifo", filepath.Join(g.Dir, "fifo")).Run())

	r := open(t, g.Dir)
	for path, why := range map[string]string{
		"../outside.txt":        "outside the repository",
		"src/../../outside.txt": "outside the repository",
		g.Dir + "/src/cart.ts":  "absolute",
		".git/config":           "inside .git",
		".GiT/config":           "inside .git",
		"src/../.git/HEAD":      "inside .git",
		"lib/.git":              "inside .git",
		"out.txt":               "is a symlink",
		"link.ts":               "is a symlink",
		"dangling":              "is a symlink",
		"up/outside.txt":        "through the symlink",
		"in/cart.ts":            "through the symlink",
		"lib/src/cart.ts":       "submodule",
		"unfetched/src/cart.ts": "submodule",
		"src/nested/a.ts":       "nested repository",
		"mirror/config":         "git directory",
		"src":                   "folder",
		"fifo":                  "not a regular file",
		"":                      "names no file",
		"a\x00b":                "NUL",
	} {
		_, err := r.ReadFile(path, 100)
		wantError(t, err, gitrepo.ErrRefused)
		wantMessage(t, err, why)
	}
	for _, path := range []string{"nothing", "no/such/file", "src/cart.ts/x", "fifo/x", "unfetched2/a.ts", strings.Repeat("x", 300)} {
		wantError(t, errOf(r.ReadFile(path, 100)), gitrepo.ErrMissing)
	}
}

func TestReadFileObeysItsLimit(t *testing.T) {
	g := gittest.New(t)
	g.Write(".github/..ci.yml", "12345")
	r := open(t, g.Dir)
	for _, limit := range []int64{0, 5, math.MaxInt64} {
		equal(t, "ReadFile", string(must(r.ReadFile("./.github/..ci.yml", limit))), "12345")
	}
	wantError(t, errOf(r.ReadFile(".github/..ci.yml", 4)), gitrepo.ErrTooLarge)
}
