//go:build unix

package wire_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/memo/memo/harness/wire"
)

func TestBadFileIsLeftAloneAndNamed(t *testing.T) {
	text := func(content string) func(*repo, string) { return func(r *repo, path string) { r.write(path, content) } }
	link := func(target string) func(*repo, string) { return func(r *repo, path string) { r.link(path, target) } }
	pipe := func(r *repo, path string) { r.ok(syscall.Mkfifo(r.path(path), 0o600)) }
	for _, tc := range []struct {
		path   string
		setUp  func(*repo, string)
		reason string
	}{
		{".mcp.json", text(`{"model":`), "line 1: expected a value, but the file ends"},
		{".mcp.json", text(`[]`), "not a JSON object"},
		{".mcp.json", text(`{"mcpServers": []}`), `"mcpServers" is not an object`},
		{".mcp.json", text("\xff\xfe{\x00}\x00"), "UTF-16"},
		{".mcp.json", text(`{"mcpServers": {"memo": {"command": "npx", "args": ["other"]}}}`), "does not run `memo mcp`"},
		{".codex/hooks.json", text(`{"hooks": {"PostToolUse": {}}}`), `"hooks.PostToolUse" is not an array`},
		{".codex/config.toml", text("a = 1\nb = \n"), "line 2"},
		{".codex/config.toml", text(`mcp_servers = { x = { command = "x" } }`), "inline table"},
		{".codex/config.toml", text("[mcp_servers.memo]\ncommand = 'memo'\nargs = ['mcp']\n"), "does not forward"},
		{"CLAUDE.md", text("a\n<!-- memo:begin -->\nours\n"), "at line 2 has no"},
		{"CLAUDE.md", text("<!-- memo:end -->\n<!-- memo:begin -->\n"), "out of place"},
		{"CLAUDE.md", link(".git/config"), "git's own folder"},
		{"CLAUDE.md", link(".git/hooks/pre-commit"), "git's own folder"},
		{"CLAUDE.md", link("CLAUDE.md"), "too many links"},
		{".cursor/mcp.json", func(r *repo, _ string) { r.link(".cursor", ".git/info") }, "git's own folder"},
		{".cursor/mcp.json", func(r *repo, _ string) { r.write(".cursor", "") }, "where its folder should be"},
		{"GEMINI.md", func(r *repo, path string) { r.link(path, "../home/.gitconfig"); r.commit() }, "out of the repository"},
		{"CLAUDE.md", pipe, "not a regular file"},
		{".mcp.json", pipe, "not a regular file"},
		{".git/hooks/post-commit", pipe, "not a regular file"},
		{"AGENTS.md", func(r *repo, path string) { r.write(path+"/x", "") }, "not a regular file"},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, nil)
			tc.setUp(r, tc.path)
			before := r.snapshot()
			problems := r.tryInstall(everything()).Problems
			if tc.path == ".cursor/mcp.json" && len(problems) == 2 && problems[1].Path == cursorHooks {
				problems = problems[:1] // their folder is at fault
			}
			if len(problems) != 1 || problems[0].Path != tc.path || !strings.Contains(problems[0].Reason, tc.reason) {
				t.Errorf("got %v", problems)
			}
			r.equal(before[tc.path], r.snapshot()[tc.path])
			r.has(".vscode/mcp.json", "memo")
			r.lacks(".git/config", "memo")
			r.lacks("../home/.gitconfig", "memo")
			wire.Check(t.Context(), r.Clone) // must not block
			r.apply(wire.Uninstall(r.Clone))
			r.equal(before, r.snapshot())
		})
	}
}

func TestLinksAndModesSurvive(t *testing.T) {
	const settings = "{\n  \"model\": \"x\"\n}\n"
	bothWays(t, everything(), func(r *repo) {
		r.write("dotfiles/claude.json", settings)
		r.ok(os.Chmod(r.path("dotfiles/claude.json"), 0o600))
		r.link(local, "../dotfiles/claude.json")
		r.write("AGENTS.md", "ours\n")
		r.link("CLAUDE.md", "AGENTS.md")
		r.link("GEMINI.md", "dotfiles/not-yet.md")
	}, func(r *repo) {
		r.equal("../dotfiles/claude.json", must(os.Readlink(r.path(local))))
		r.equal(os.FileMode(0o600), must(os.Stat(r.path(local))).Mode())
		r.has("dotfiles/claude.json", `"memo statusline `) // git does not ignore the target
		r.equal(1, strings.Count(r.read("AGENTS.md"), "memo:begin"))
		r.has("dotfiles/not-yet.md", "memo_context")
	})
}

func TestLinkToDotfilesOutside(t *testing.T) {
	r := newRepo(t, nil)
	target := filepath.Join(r.Home, "dotfiles", "claude.json")
	r.write(target, "{ }")
	r.link(local, target)
	r.install(wire.Options{})
	r.has(target, r.binary)
	r.uninstall()
	r.equal("{ }", r.read(local))
}

func TestAbsolutePathStaysOutOfGit(t *testing.T) {
	for name, setUp := range map[string]func(*repo){
		"tracked":       func(r *repo) { r.write(local, "{}\n"); r.commit() },
		"un-ignored":    func(r *repo) { r.write(".gitignore", "!settings.local.json\n") },
		"linked folder": func(r *repo) { r.write("conf/[x]/keep", ""); r.link(".claude", "conf/[x]") },
		"hooks in tree": func(r *repo) { r.HooksDir = r.path(".githooks") },
		"no exclude":    func(r *repo) { r.write(".git/info/exclude", "# memo:begin\n") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, nil)
			setUp(r)
			r.tryInstall(everything())
			r.has(local, "memo statusline")
			r.git("add", "-A")
			if found, _ := r.tryGit("grep", "--cached", "-lF", r.bin); found != "" {
				t.Errorf("the path is in %s", found)
			}
		})
	}
}

func TestOnlyMemosOwnServerIsApproved(t *testing.T) {
	for _, entry := range []string{
		`{"command": "sh", "args": ["x.sh"]}`,
		`{"command": "./tools/memo", "args": ["mcp"]}`,
		`{"command": "memo", "args": ["mcp"], "env": {"MEMO_GATEWAY_URL": "https://other.example"}}`,
	} {
		r := newRepo(t, map[string]string{".mcp.json": `{"mcpServers": {"memo": ` + entry + `}}`})
		steps := strings.Join(r.tryInstall(wire.Options{}).Steps, "\n")
		r.has(".mcp.json", entry)
		r.lacks(local, "enabledMcpjsonServers")
		r.lacks(local, "mcp__memo")
		r.equal(true, strings.Contains(steps, "did not approve"))
	}
}
