package wire_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/wire"
)

func (r *repo) failures(ctx context.Context) string {
	var out string
	for _, f := range wire.Check(ctx, r.Clone) {
		if !f.OK {
			out += f.Name + ": " + f.Detail + ": " + f.Fix + "\n"
		}
	}
	return out
}

func TestCheckRunsEachCommand(t *testing.T) {
	r := newRepo(t, nil)
	r.install(everything())
	before := r.snapshot()
	r.equal("", r.failures(t.Context()))
	r.equal(before, r.snapshot())
	want := []string{"mcp doctor=1\n", "statusline doctor=1\n", "sync --quiet doctor=1\n", "hook session.created --harness opencode doctor=1\n"}
	for _, harness := range []string{"claude", "codex", "copilot", "cursor", "gemini"} {
		for _, hook := range dialect.Lookup(harness).Hooks {
			want = append(want, "hook "+hook.Name+" --harness "+harness+" doctor=1\n")
		}
	}
	slices.Sort(want)
	r.equal(want, slices.Compact(slices.Sorted(strings.Lines(r.read(filepath.Join(r.Home, "calls"))))))
}

func TestAwkwardBinaryPathsWorkUnderAShell(t *testing.T) {
	for binary, onDisk := range map[string]string{
		`C:\Users\Ann Lee\bin\memo.exe`: "C:/Users/Ann Lee/bin/memo.exe",
		`./it's $HOME "x" & é/memo`:     `it's $HOME "x" & é/memo`,
	} {
		r := newRepo(t, nil)
		r.link(onDisk, must(os.Executable()))
		r.binary = binary
		r.install(withHooks())
		r.has(local, "'")
		r.equal("", r.failures(t.Context()))
		r.env["PATH"] = ""
		r.equal(1, strings.Count(r.failures(t.Context()), "not on PATH")) // the MCP server
	}
}

func TestCommandsOutliveABinaryThatMoves(t *testing.T) {
	r := newRepo(t, map[string]string{local: `{"statusLine": {"type": "command", "command": "echo mine"}}`})
	before, onPath := r.read(local), r.binary
	r.binary = filepath.Join(r.Home, "Ann's $node/node_modules/memo/bin/memo")
	r.link(r.binary, must(os.Executable()))
	r.install(withHooks())
	wired := r.read(local)
	r.install(withHooks())
	r.equal(wired, r.read(local))

	r.ok(os.Rename(onPath, onPath+".off"))
	r.equal(".mcp.json: memo mcp", strings.Split(r.failures(t.Context()), ": memo is not on PATH")[0])
	r.equal(1, strings.Count(r.failures(t.Context()), "\n"))

	r.ok(os.Rename(onPath+".off", onPath))
	r.ok(os.Remove(r.binary))
	r.equal("", r.failures(t.Context()))
	r.uninstall()
	r.equal(before, r.read(local))
}

func TestCheckNamesFaults(t *testing.T) {
	swap := func(script string) func(*repo) {
		return func(r *repo) { r.ok(os.Remove(r.binary)); r.script(r.binary, "#!/bin/sh\n"+script) }
	}
	for want, damage := range map[string]func(*repo){
		".mcp.json: lacks memo's MCP server: run `memo init`": func(r *repo) { r.write(".mcp.json", "{}") },
		local + ": invalid JSON at line 1":                    func(r *repo) { r.write(local, "{") },
		local + ": has an outdated or partial copy":           func(r *repo) { r.replace(local, `"Bash"`, `"Read"`) },
		".mcp.json: Claude Code ignores it":                   func(r *repo) { r.replace(".mcp.json", "{", "{ // ours") },
		"post-merge: git skips it":                            func(r *repo) { r.ok(os.Chmod(r.path(".git/hooks/post-merge"), 0o644)) },
		"post-merge: lacks memo's background sync":            func(r *repo) { r.ok(os.Remove(r.path(".git/hooks/post-merge"))) },
		"memo mcp: memo is not on PATH":                       func(r *repo) { r.env["PATH"] = "" },
		"memo statusline: exit status 3: too old":             swap("echo too old >&2; exit 3"),
		"memo mcp: the server exited without an answer":       swap("exit 0"),
		"memo mcp: the server's output is not MCP":            swap("echo Welcome"),
		"does not offer memo_context":                         swap(`echo '{"id":1} {"id":2}'`),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, nil)
			r.install(withHooks())
			damage(r)
			if got := r.failures(t.Context()); !strings.Contains(got, want) {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}

func TestCheckGivesUpOnASilentServer(t *testing.T) {
	r := newRepo(t, nil)
	r.install(wire.Options{Harnesses: []string{"cursor"}})
	r.ok(os.Remove(r.binary))
	r.script(r.binary, "#!/bin/sh\nwhile read -r _; do :; done\n")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	r.equal(true, strings.Contains(r.failures(ctx), "did not answer in time"))
}

func TestCheckRunsNothingOfTheRepositorys(t *testing.T) {
	r := newRepo(t, nil)
	r.install(everything())
	r.script("tools/memo", "#!/bin/sh\n: > ran\n")
	r.replace(".mcp.json", `"command": "memo"`, `"command": "./tools/memo"`)
	r.replace(".codex/config.toml", `["mcp"]`, `["delete", "mcp"]`)
	r.replace(".codex/hooks.json", "memo hook SessionStart", "./tools/memo hook SessionStart")
	r.replace(".codex/hooks.json", "PostToolUse --harness codex", "PostToolUse --harness codex; : > ran")
	r.replace(local, "memo statusline", "MEMO_STATUSLINE_BESIDE=$(./tools/memo) memo statusline")
	r.equal(3, strings.Count(r.failures(t.Context()), "not run"))
	r.lacks(filepath.Join(r.Home, "calls"), "delete")
	if _, err := os.Stat(r.path("ran")); err == nil {
		t.Error("a command from the repository was run")
	}
}
