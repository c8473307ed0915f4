package wire_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/memo/memo/harness/wire"
)

func TestCodexConfigThatAnotherToolRewrote(t *testing.T) {
	const config, theirs = ".codex/config.toml", "[mcp_servers.other]\ncommand = \"x\"\n"
	codex := wire.Options{Harnesses: []string{"codex"}}
	for want, rewrite := range map[string]func(*repo){
		"model = \"m\"\n\n" + theirs: func(r *repo) { r.replace(config, "# memo:end", "\n"+theirs+"# memo:end") },
		"model = \"m\"\n":            func(r *repo) { r.replace(config, "# memo:begin\n", "") },
		"model = \"n\"\n": func(r *repo) {
			var settings map[string]any
			var out bytes.Buffer
			r.ok(toml.Unmarshal([]byte(r.read(config)), &settings))
			settings["model"] = "n"
			r.ok(toml.NewEncoder(&out).Encode(settings))
			r.write(config, out.String())
		},
	} {
		for _, refresh := range []bool{false, true} {
			r := newRepo(t, map[string]string{config: "model = \"m\"\n"})
			r.install(codex)
			rewrite(r)
			if refresh {
				r.equal("", r.install(codex).Diff())
			}
			r.uninstall()
			r.equal(want, r.read(config))
		}
	}
}

func TestInstructionsLoadWhereAPersonalFileHidesAgentsMd(t *testing.T) {
	for _, personal := range []string{"CLAUDE.local.md", "../CLAUDE.local.md", "../.claude/CLAUDE.md"} {
		bothWays(t, wire.Options{}, func(r *repo) {
			r.write("AGENTS.md", "ours\n")
			r.commit()
			r.write(personal, "mine\n")
		}, func(r *repo) {
			r.has("CLAUDE.local.md", "memo_context", "\n@AGENTS.md\n")
			r.has(personal, "mine\n")
			r.equal(" M AGENTS.md\n?? .mcp.json\n", r.git("status", "--porcelain"))
		})
	}
}

func TestCheckNoticesAPersonalFileAddedLater(t *testing.T) {
	r := newRepo(t, map[string]string{"AGENTS.md": "ours\n", "CLAUDE.local.md": "", "../.claude/CLAUDE.md": "the user's own\n"})
	r.env["CLAUDE_CONFIG_DIR"] = filepath.Join(r.Root, "..", ".claude")
	r.install(wire.Options{})
	r.equal("", r.read("CLAUDE.local.md"))
	r.write("CLAUDE.local.md", "mine\n")
	r.equal(true, strings.HasPrefix(r.failures(t.Context()), "CLAUDE.local.md: lacks memo's instructions"))
	r.install(wire.Options{})
	r.equal("", r.failures(t.Context()))
}

func TestCommandsOfEarlierReleasesAreReplacedOrRemoved(t *testing.T) {
	for _, call := range []string{"/gone/1.0/memo", `\"$(command -v '/a b/node_modules/memo' || echo memo)\"`} {
		for _, refresh := range []bool{false, true} {
			r := newRepo(t, map[string]string{local: `{"statusLine": {"command": "MEMO_STATUSLINE_BESIDE='echo mine' ` + call + ` statusline"},` +
				` "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "` + call + ` hook Stop --harness claude"}]}]}}`})
			if refresh {
				r.install(wire.Options{})
				r.lacks(local, call)
				r.equal(1, strings.Count(r.read(local), "hook Stop"))
			}
			r.uninstall()
			r.equal(`{"statusLine": {"command": "echo mine"}}`, r.read(local))
		}
	}
}
