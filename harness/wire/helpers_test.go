package wire_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/memo/memo/harness/wire"
)

// TestMain lets the test binary stand in for memo when it is run by that name.
func TestMain(m *testing.M) {
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "memo") {
		os.Exit(m.Run())
	}
	log, _ := os.OpenFile(filepath.Join(os.Getenv("HOME"), "calls"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	fmt.Fprintf(log, "%s doctor=%s\n", strings.Join(os.Args[1:], " "), os.Getenv("MEMO_DOCTOR"))
	if os.Args[1] == "mcp" {
		s := server.NewMCPServer("memo", "test")
		s.AddTool(mcp.NewTool("memo_context"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("lens"), nil
		})
		_ = server.ServeStdio(s)
	}
}

const local = ".claude/settings.local.json"

// A repo is a real git repository, with a home folder and a PATH of its own.
type repo struct {
	*testing.T
	wire.Clone
	env    map[string]string
	bin    string
	binary string
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (r *repo) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func newRepo(t *testing.T, files map[string]string) *repo {
	t.Helper()
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	r := &repo{T: t, bin: filepath.Join(dir, "bin"), binary: filepath.Join(dir, "bin", "memo")}
	r.Home = filepath.Join(dir, "home")
	r.at(filepath.Join(dir, "repo"))
	r.env = map[string]string{"PATH": r.bin, "GIT_CONFIG_NOSYSTEM": "1"}
	r.Getenv = func(name string) string { return r.env[name] }
	for _, d := range []string{r.bin, r.Root} {
		r.ok(os.MkdirAll(d, 0o755))
	}
	r.link(r.binary, must(os.Executable()))
	for _, name := range []string{"git", "dirname", "basename"} {
		r.link(filepath.Join(r.bin, name), must(exec.LookPath(name)))
	}
	r.write(filepath.Join(r.Home, ".gitconfig"), "[user]\nname = t\nemail = t@example.com\n[maintenance]\nauto = false\n")
	r.git("init", "-q", "-b", "main")
	for path, content := range files {
		r.write(path, content)
	}
	return r
}

func (r *repo) at(root string) {
	r.Root, r.CommonDir, r.StateDir = root, filepath.Join(root, ".git"), filepath.Join(r.Home, ".memo", filepath.Base(root))
}

func (r *repo) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Root, name)
}

func (r *repo) write(name, content string) {
	r.Helper()
	r.ok(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.ok(os.WriteFile(r.path(name), []byte(content), 0o644))
}

func (r *repo) script(name, content string) {
	r.Helper()
	r.write(name, content)
	r.ok(os.Chmod(r.path(name), 0o755))
}

func (r *repo) link(name, target string) {
	r.Helper()
	r.ok(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.ok(os.Symlink(target, r.path(name)))
}

func (r *repo) read(name string) string {
	content, _ := os.ReadFile(r.path(name))
	return string(content)
}

func (r *repo) replace(name, old, text string) {
	r.Helper()
	r.has(name, old)
	r.write(name, strings.Replace(r.read(name), old, text, 1))
}

func (r *repo) has(name string, texts ...string) {
	r.Helper()
	for _, text := range texts {
		if !strings.Contains(r.read(name), text) {
			r.Errorf("%s lacks %q:\n%s", name, text, r.read(name))
		}
	}
}

func (r *repo) lacks(name, text string) {
	r.Helper()
	if strings.Contains(r.read(name), text) {
		r.Errorf("%s has %q:\n%s", name, text, r.read(name))
	}
}

func (r *repo) equal(want, got any) {
	r.Helper()
	if d := cmp.Diff(want, got); d != "" {
		r.Errorf("-want +got:\n%s", d)
	}
}

func (r *repo) tryGit(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.Root, []string{"HOME=" + r.Home, "PATH=" + r.bin, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (r *repo) git(args ...string) string {
	r.Helper()
	out, err := r.tryGit(args...)
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return out
}

func (r *repo) commit() {
	r.Helper()
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", "change")
}

func (r *repo) apply(plan *wire.Plan, err error) *wire.Plan {
	r.Helper()
	r.ok(err)
	r.ok(plan.Apply())
	return plan
}

func (r *repo) tryInstall(o wire.Options) *wire.Plan {
	r.Helper()
	o.Binary = r.binary
	return r.apply(wire.Install(r.Clone, o))
}

func (r *repo) install(o wire.Options) *wire.Plan {
	r.Helper()
	plan := r.tryInstall(o)
	r.equal([]wire.Problem(nil), plan.Problems)
	return plan
}

func (r *repo) uninstall() *wire.Plan {
	r.Helper()
	plan := r.apply(wire.Uninstall(r.Clone))
	r.equal([]wire.Problem(nil), plan.Problems)
	return plan
}

func (r *repo) loseState() { r.ok(os.RemoveAll(r.StateDir)) }

func everything() wire.Options { return wire.Options{Harnesses: wire.Names(), GitHooks: true} }

// snapshot describes the work tree and the parts of .git that memo may touch.
func (r *repo) snapshot() map[string]string {
	files := map[string]string{}
	r.ok(filepath.WalkDir(r.Root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel := filepath.ToSlash(must(filepath.Rel(r.Root, path)))
		if inGit, ok := strings.CutPrefix(rel, ".git/"); ok && inGit != "config" && !strings.HasPrefix(inGit, "hooks") && !strings.HasPrefix(inGit, "info") {
			return nil
		}
		target, _ := os.Readlink(path)
		files[rel] = must(d.Info()).Mode().String() + " " + target
		if d.Type().IsRegular() {
			files[rel] += r.read(path)
		}
		return nil
	}))
	return files
}

// bothWays checks that uninstall undoes install, with the record and without.
func bothWays(t *testing.T, o wire.Options, setUp, installed func(*repo)) {
	t.Helper()
	for _, name := range []string{"record kept", "record lost"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, nil)
			setUp(r)
			before := r.snapshot()
			r.install(o)
			r.equal("", r.install(o).Diff())
			installed(r)
			if name == "record lost" {
				r.loseState()
			}
			r.uninstall()
			r.equal(before, r.snapshot())
			if _, err := os.Stat(r.StateDir); err == nil {
				t.Error("the state folder is still there")
			}
		})
	}
}
