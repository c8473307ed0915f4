package wire_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/harness/wire"
)

func TestFreshClone(t *testing.T) {
	bothWays(t, wire.Options{}, func(*repo) {}, func(r *repo) {
		r.equal("?? .mcp.json\n?? CLAUDE.md\n", r.git("status", "--porcelain", "-uall"))
		r.has("CLAUDE.md", "memo_context", "memo_retrieve", "memo_note", "memo context")
		var got, want any
		call := `[ -x ` + r.binary + ` ] && memo() { ` + r.binary + ` \"$@\"; }; memo`
		r.ok(json.Unmarshal([]byte(r.read(local)), &got))
		r.ok(json.Unmarshal([]byte(strings.NewReplacer("BIN", call, `claude"`, `claude 2>/dev/null || true"`).Replace(`{
			"enabledMcpjsonServers": ["memo"],
			"permissions": {"allow": ["mcp__memo"]},
			"statusLine": {"type": "command", "command": "BIN statusline 2>/dev/null || true"},
			"hooks": {
				"SessionStart": [{"hooks": [{"type": "command", "command": "BIN hook SessionStart --harness claude", "timeout": 15}]}],
				"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "BIN hook UserPromptSubmit --harness claude", "timeout": 5}]}],
				"PreToolUse": [{"matcher": "^(Bash|Read|Edit|MultiEdit|Write|NotebookEdit|apply_patch|Agent|Task|mcp__(plugin_memo_)?memo__.*)$", "hooks": [{"type": "command", "command": "BIN hook PreToolUse --harness claude", "timeout": 10}]}],
				"PostToolUse": [{"matcher": "Bash|Read|Edit|MultiEdit|Write|NotebookEdit|apply_patch", "hooks": [{"type": "command", "command": "BIN hook PostToolUse --harness claude", "timeout": 5}]}],
				"PostToolUseFailure": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "BIN hook PostToolUseFailure --harness claude", "timeout": 5}]}],
				"Stop": [{"hooks": [{"type": "command", "command": "BIN hook Stop --harness claude", "timeout": 10}]}],
				"SubagentStart": [{"hooks": [{"type": "command", "command": "BIN hook SubagentStart --harness claude", "timeout": 15}]}],
				"SubagentStop": [{"hooks": [{"type": "command", "command": "BIN hook SubagentStop --harness claude", "timeout": 5}]}],
				"PreCompact": [{"hooks": [{"type": "command", "command": "BIN hook PreCompact --harness claude", "timeout": 30}]}],
				"SessionEnd": [{"hooks": [{"type": "command", "command": "BIN hook SessionEnd --harness claude", "timeout": 30}]}]
			}}`)), &want))
		r.equal(want, got)
	})
}

func TestEveryHarness(t *testing.T) {
	bothWays(t, everything(), func(r *repo) { r.env["MEMO_API_KEY"] = "sesame" }, func(r *repo) {
		files := strings.Fields(r.git("ls-files", "--others", "--exclude-standard"))
		r.equal([]string{
			".codex/config.toml", ".codex/hooks.json", ".cursor/hooks.json", ".cursor/mcp.json", ".gemini/settings.json",
			".github/copilot-instructions.md", ".mcp.json", ".opencode/plugins/memo.js", ".vscode/mcp.json", "AGENTS.md", "CLAUDE.md", "GEMINI.md", "opencode.json",
		}, files)
		for _, name := range files {
			for _, private := range []string{r.bin, r.Root, "sesame", "WALLET"} {
				r.lacks(name, private)
			}
		}
		r.has(".codex/config.toml", `["MEMO_HOME", "MEMO_GATEWAY_URL", "MEMO_API_KEY", "MEMO_WORKSPACE_ID", "MEMO_REPO_REF", "MEMO_PROFILE"]`)
		r.has(".codex/hooks.json", `"command": "memo hook PostToolUse --harness codex 2>/dev/null || true"`,
			`"commandWindows": "memo hook PostToolUse --harness codex"`)
	})
}

func lived() map[string]string {
	return map[string]string{
		".mcp.json":             `{"model":"x", /* mine */ "mcp":{},}`,
		".cursor/mcp.json":      "{\n\t\"mcpServers\": {}\n}\n",
		".cursor/hooks.json":    `{"version": 1, "hooks": {"stop": [{"command": "./notify"}]}}`,
		".vscode/mcp.json":      "{}",
		".gemini/settings.json": "\ufeff{\r\n    \"n\": 1.50e3 // why\r\n}",
		"opencode.jsonc":        "// nothing yet\n",
		".codex/config.toml":    "model = 'm' # mine\r\n\r\n[mcp_servers.other]\r\ncommand = \"x\"",
		".codex/hooks.json":     `{"hooks": {"SessionStart": [], "PostToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}]}}`,
		"CLAUDE.md":             "# Ours\n\nNo final line break",
		"AGENTS.md":             "",
		"HERMES.md":             "text\n\n\n",
	}
}

func TestExistingFilesKeepEveryByte(t *testing.T) {
	bothWays(t, everything(), func(r *repo) {
		for name, content := range lived() {
			r.write(name, content)
		}
		r.commit()
		r.write(local, "{\n  \"permissions\": {\n    \"allow\": [\n      \"Bash(ls)\"\n    ]\n  },\n  \"statusLine\": {\"type\": \"command\", \"command\": \"ccusage statusline\"}\n}\n")
	}, func(r *repo) {
		r.equal(`{"model":"x", /* mine */ "mcp":{},"mcpServers":{"memo":{"command":"memo","args":["mcp"],"alwaysLoad":true}},}`, r.read(".mcp.json"))
		for name := range lived() {
			r.has(name, "memo")
		}
	})
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	for _, refresh := range []bool{false, true} {
		r := newRepo(t, lived())
		r.install(everything())
		r.replace(".cursor/mcp.json", "{", "{\n\t\"new\": 1,")
		r.replace(local, `"mcp__memo"`, `"mcp__memo", "Bash(ls)"`)
		r.write("GEMINI.md", r.read("GEMINI.md")+"Later.\n")
		r.replace(".codex/config.toml", "'m'", "'n'")
		if refresh {
			r.install(wire.Options{Hint: wire.Hint{Gateway: "https://memo.example"}})
		}
		r.uninstall()
		r.equal("{\n\t\"new\": 1,\n\t\"mcpServers\": {}\n}\n", r.read(".cursor/mcp.json"))
		r.equal("{\n  \"permissions\": {\n    \"allow\": [\"Bash(ls)\"]\n  }\n}\n", r.read(local))
		r.equal("Later.\n", r.read("GEMINI.md"))
		r.equal(strings.Replace(lived()[".codex/config.toml"], "'m'", "'n'", 1), r.read(".codex/config.toml"))
	}
}

func TestInstallAfterALostRecordStillUninstalls(t *testing.T) {
	r := newRepo(t, map[string]string{"AGENTS.md": "ours\n"})
	before := r.snapshot()
	r.install(everything())
	r.write(filepath.Join(r.StateDir, "wiring.json"), `{"version":`)
	r.equal("", r.install(wire.Options{}).Diff())
	r.uninstall()
	r.equal(before, r.snapshot())
}

func TestRecordOfANewerMemoIsRefused(t *testing.T) {
	r := newRepo(t, nil)
	r.write(filepath.Join(r.StateDir, "wiring.json"), `{"version": 2, "files": []}`)
	if _, err := wire.Uninstall(r.Clone); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestTeammateLeavesCommittedFilesAlone(t *testing.T) {
	r := newRepo(t, lived())
	hint := wire.Hint{Gateway: "https://memo.example", Include: []string{"src", "lib"}}
	r.install(wire.Options{Harnesses: wire.Names(), Hint: hint})
	r.commit()

	mate := newRepo(t, nil)
	mate.git("pull", "-q", r.Root, "main")
	mate.equal(hint, wire.ReadHint(mate.Root))
	mate.install(wire.Options{})
	mate.install(wire.Options{Hint: wire.Hint{Gateway: hint.Gateway + "/", Include: []string{"lib", "src"}}})
	mate.has(local, mate.binary)
	mate.equal("", mate.git("status", "--porcelain"))
	mate.uninstall()
	mate.equal("", mate.git("status", "--porcelain", "--ignored"))
	mate.uninstall()
	mate.lacks("CLAUDE.md", "memo")
}

func TestChoiceOfHarnesses(t *testing.T) {
	r := newRepo(t, nil)
	r.script(filepath.Join(r.bin, "codex"), "#!/bin/sh\n")
	r.write(filepath.Join(r.Home, ".config/opencode/x"), "")
	r.env["HERMES_HOME"] = r.bin
	r.equal([]string{"claude", "codex", "opencode", "hermes"}, must(wire.Install(r.Clone, wire.Options{})).Harnesses)
	r.equal([]string{"buzz"}, r.install(wire.Options{Harnesses: []string{"buzz"}}).Harnesses)
	r.has(".mcp.json", "memo")
	r.equal([]string{"buzz"}, r.install(wire.Options{}).Harnesses)
	r.equal([]string{"cursor", "buzz"}, r.install(wire.Options{Harnesses: []string{"cursor"}}).Harnesses)
	if _, err := wire.Install(r.Clone, wire.Options{Harnesses: []string{"emacs"}}); err == nil || !strings.Contains(err.Error(), "claude, codex") {
		t.Errorf("got %v", err)
	}
}

func TestSnippetsNameTheClone(t *testing.T) {
	r := newRepo(t, nil)
	steps := strings.Join(r.install(wire.Options{Harnesses: []string{"hermes", "openclaw"}}).Steps, "\n")
	entry := `{"command":"` + r.binary + `","args":["-C","` + r.Root + `","mcp"]}`
	for _, want := range []string{"mcp_servers:\n  memo: " + entry, `{"mcp":{"servers":{"memo":` + entry + "}}}", ".hermes/config.yaml", ".openclaw/openclaw.json"} {
		if !strings.Contains(steps, want) {
			t.Errorf("steps lack %q:\n%s", want, steps)
		}
	}
}

func TestMovedBinaryIsRefreshedInPlace(t *testing.T) {
	r := newRepo(t, nil)
	before := r.snapshot()
	r.install(everything())
	want := strings.ReplaceAll(r.read(local), r.binary, "/opt/memo-2")
	r.binary = "/opt/memo-2"
	r.install(wire.Options{})
	r.equal(want, r.read(local))
	r.has(".git/hooks/post-merge", "/opt/memo-2 ")
	r.uninstall()
	r.equal(before, r.snapshot())
}

func TestWorktreesShareTheIgnoreRule(t *testing.T) {
	r := newRepo(t, nil)
	r.commit()
	before := r.snapshot()
	other := *r
	other.at(filepath.Join(r.Home, "other"))
	other.CommonDir = r.CommonDir
	r.git("worktree", "add", "-q", other.Root)
	r.install(wire.Options{})
	other.install(wire.Options{})
	r.uninstall()
	other.equal("?? .mcp.json\n?? CLAUDE.md\n", other.git("status", "--porcelain"))
	other.uninstall()
	r.equal(before, r.snapshot())
}

func TestPlanningWritesNothing(t *testing.T) {
	r := newRepo(t, map[string]string{"CLAUDE.md": "ours\n"})
	before := r.snapshot()
	diff := must(wire.Install(r.Clone, wire.Options{})).Diff()
	r.equal(before, r.snapshot())
	if _, err := os.Stat(r.StateDir); err == nil {
		t.Error("the state folder was made")
	}
	for _, want := range []string{"--- /dev/null\n+++ b/.mcp.json\n", "--- a/CLAUDE.md\n+++ b/CLAUDE.md\n", " ours\n+\n+<!-- memo:begin -->\n"} {
		if !strings.Contains(diff, want) {
			t.Errorf("the diff lacks %q:\n%s", want, diff)
		}
	}
}

func TestEditDuringApplyLosesNothing(t *testing.T) {
	r := newRepo(t, map[string]string{"CLAUDE.md": "ours\n"})
	plan := must(wire.Install(r.Clone, everything()))
	r.write("GEMINI.md", "just now\n")
	before := r.snapshot()
	if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), "GEMINI.md") {
		t.Errorf("got %v", err)
	}
	r.equal(before, r.snapshot())
}

func TestNewInstructionFilesHideNoOthers(t *testing.T) {
	both := wire.Options{Harnesses: []string{"claude", "opencode"}}
	bothWays(t, both, func(r *repo) { r.write("AGENTS.md", "ours\n") }, func(r *repo) {
		r.equal("", r.read("CLAUDE.md"))
		r.has("AGENTS.md", "memo_context")
	})
	bothWays(t, both, func(r *repo) {
		r.write("AGENTS.md", "ours\n")
		r.write("../CLAUDE.md", "hides it already\n")
	}, func(r *repo) { r.has("CLAUDE.md", "memo_context", "\n@AGENTS.md\n") })
	bothWays(t, both, func(r *repo) { r.write("CLAUDE.md", "ours\n") }, func(r *repo) {
		r.has("AGENTS.md", "`CLAUDE.md`")
		r.lacks("CLAUDE.md", "@AGENTS.md")
	})
	bothWays(t, wire.Options{}, func(r *repo) { r.write(".claude/CLAUDE.md", "ours\n") }, func(r *repo) {
		r.has(".claude/CLAUDE.md", "memo_context")
		r.equal("", r.read("CLAUDE.md"))
	})
}

func TestHintIsCleaned(t *testing.T) {
	r := newRepo(t, nil)
	r.install(wire.Options{Hint: wire.Hint{Gateway: "https://me:sesame@memo.example/x?key=sesame", Include: []string{"a --> b", "../up", "x\ny"}}})
	r.lacks("CLAUDE.md", "sesame")
	r.equal(wire.Hint{Gateway: "https://memo.example/x", Include: []string{"a --> b"}}, wire.ReadHint(r.Root))
	r.replace("CLAUDE.md", "example/x", "example/$(id);x")
	r.equal("", wire.ReadHint(r.Root).Gateway)
	r.install(wire.Options{Hint: wire.Hint{Include: []string{}}})
	r.lacks("CLAUDE.md", "memo:hint")
}

func TestMissingFromPathIsAStep(t *testing.T) {
	r := newRepo(t, nil)
	advises := func(step string) bool { return strings.Contains(step, "PATH (add "+r.bin+")") }
	r.equal(false, slices.ContainsFunc(r.install(wire.Options{}).Steps, advises))
	r.ok(os.Remove(r.binary))
	r.equal(true, slices.ContainsFunc(r.install(wire.Options{}).Steps, advises))
}

func TestStepsFollowWhatChanged(t *testing.T) {
	r := newRepo(t, map[string]string{".gitignore": ".cursor/\n"})
	const restart, commit = "Claude Code: restart it, and trust this folder if it asks.", "Commit what your teammates' agents need too: "
	r.equal([]string{restart, commit + ".mcp.json, CLAUDE.md"}, r.install(wire.Options{}).Steps)
	r.equal(0, len(r.install(wire.Options{}).Steps))
	r.ok(os.Remove(r.path(local)))
	r.equal([]string{restart}, r.install(wire.Options{}).Steps)
	steps := strings.Join(r.install(wire.Options{Harnesses: []string{"cursor"}}).Steps, "\n")
	r.equal([]bool{true, false}, []bool{strings.Contains(steps, "Cursor: enable"), strings.Contains(steps, ".cursor/")})
}

func TestUninstallWarnsOfUnwiringTheTeam(t *testing.T) {
	r := newRepo(t, nil)
	r.install(wire.Options{})
	r.equal(0, len(must(wire.Uninstall(r.Clone)).Steps))
	r.git("add", ".")
	r.git("commit", "-qm", "Wire memo")
	want := "memo is committed in .mcp.json, CLAUDE.md. Unless the whole team is leaving, undo that change with `git restore`."
	r.equal([]string{want}, must(wire.Uninstall(r.Clone)).Steps)
}
