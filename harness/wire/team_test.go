package wire_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/harness/wire"
)

const (
	claudeTeam   = ".claude/settings.json"
	copilotLocal = ".github/hooks/memo.local.json"
	copilotTeam  = ".github/hooks/memo.json"
	cursorHooks  = ".cursor/hooks.json"
)

func forTeam(harnesses ...string) wire.Options {
	return wire.Options{Harnesses: harnesses, CommitHooks: true}
}

// handlers returns those of an event in a file without groups.
func (r *repo) handlers(name, event string) []map[string]any {
	r.Helper()
	var file struct {
		Version int
		Hooks   map[string][]map[string]any
	}
	r.ok(json.Unmarshal([]byte(r.read(name)), &file))
	r.equal(1, file.Version)
	return file.Hooks[event]
}

func TestCommittedHooksNameNothingOfThisMachine(t *testing.T) {
	bothWays(t, forTeam(), func(r *repo) { r.write(claudeTeam, `{"permissions": {"deny": ["Bash(rm:*)"]}}`) }, func(r *repo) {
		files := strings.Fields(r.git("ls-files", "--others", "--exclude-standard"))
		for _, name := range []string{claudeTeam, ".codex/hooks.json", copilotTeam, cursorHooks} {
			r.equal(true, slices.Contains(files, name))
			r.has(name, "memo hook ")
		}
		for _, name := range files {
			r.lacks(name, filepath.Dir(r.Root))
		}
		r.lacks(claudeTeam, "statusLine")
		r.has(claudeTeam, `"powershell": "try { memo hook PreToolUse --harness claude --committed `)
		r.equal("", r.read(copilotLocal))
		r.equal([]map[string]any{{
			"type": "command", "timeoutSec": 10.0,
			"command":    "memo hook agentStop --harness copilot --committed 2>/dev/null || true",
			"powershell": "try { memo hook agentStop --harness copilot --committed 2>$null } catch {}; exit 0",
		}}, r.handlers(copilotTeam, "agentStop"))
		r.equal([]map[string]any{{
			"command": "memo hook postToolUseFailure --harness cursor 2>/dev/null || true", "matcher": "Shell", "timeout": 5.0,
		}}, r.handlers(cursorHooks, "postToolUseFailure"))
	})
}

func TestCommittedHooksAreQuietWithoutMemo(t *testing.T) {
	t.Parallel()
	r := newRepo(t, nil)
	r.install(forTeam("copilot", "cursor"))
	for _, name := range []string{copilotTeam, cursorHooks} {
		cmd := exec.Command("/bin/sh", "-c", r.handlers(name, "preToolUse")[0]["command"].(string))
		cmd.Env = []string{"PATH=" + r.Root}
		out, err := cmd.CombinedOutput()
		r.ok(err)
		r.equal("", string(out))
	}
}

func TestOnlyAskingChangesTheTeamsHooks(t *testing.T) {
	t.Parallel()
	r := newRepo(t, nil)
	r.install(forTeam("claude", "copilot"))
	r.replace(claudeTeam, `"timeout": 15`, `"timeout": 14`) // as another release wrote it
	r.commit()
	r.equal("", r.install(wire.Options{}).Diff())

	mate := newRepo(t, nil)
	mate.git("pull", "-q", r.Root, "main")
	failing := slices.DeleteFunc(wire.Check(t.Context(), mate.Clone), func(f wire.Finding) bool { return f.OK })
	mate.equal([]wire.Finding{{Name: claudeTeam, Detail: "has an outdated or partial copy of memo's hooks", Fix: "run `memo init --commit-hooks`"}}, failing)
	mate.equal(0, len(mate.uninstall().Changes))
	mate.equal([]string{"Claude Code: restart it, and trust this folder if it asks."}, mate.install(wire.Options{}).Steps)
	mate.has(local, mate.binary)
	mate.equal("", mate.git("status", "--porcelain"))
	mate.equal(true, strings.Contains(strings.Join(mate.uninstall().Steps, ""), copilotTeam))
	mate.equal("", mate.git("status", "--porcelain", "--ignored"))
	mate.uninstall()
	mate.equal("", mate.read(claudeTeam)+mate.read(copilotTeam))
}

func TestHooksThatGitWouldIgnoreAreNamed(t *testing.T) {
	t.Parallel()
	r := newRepo(t, map[string]string{".gitignore": ".claude/\n"})
	steps := r.install(forTeam("claude")).Steps
	r.equal("git ignores .claude/settings.json, so your teammates get those hooks only if you use `git add --force`.", steps[len(steps)-1])
}

func TestVSCodeGetsCopilotsHooks(t *testing.T) {
	bothWays(t, wire.Options{Harnesses: []string{"vscode"}}, func(*repo) {}, func(r *repo) {
		r.has(copilotLocal, r.binary, "memo hook sessionStart --harness copilot 2>")
		r.git("check-ignore", copilotLocal)
	})
}

func TestHooksAddedLaterKeepTheirFilesVersion(t *testing.T) {
	t.Parallel()
	r := newRepo(t, nil)
	r.install(wire.Options{Harnesses: []string{"cursor"}})
	r.replace(cursorHooks, `"stop": [`, `"stop": [{"command": "./notify"},`)
	r.uninstall()
	r.equal([]map[string]any{{"command": "./notify"}}, r.handlers(cursorHooks, "stop"))
	r.lacks(cursorHooks, "memo")
}

// Whichever of the files exist, each harness is answered by exactly one of the hooks that
// it starts.
func TestOneHookAnswers(t *testing.T) {
	t.Parallel()
	r := newRepo(t, nil)
	r.install(wire.Options{Harnesses: []string{"claude", "copilot", "cursor"}})
	r.install(forTeam())
	runs := []struct {
		file string
		run  wire.Run
	}{
		{local, wire.Run{WiredFor: "claude", Event: "Stop"}},
		{claudeTeam, wire.Run{WiredFor: "claude", Event: "Stop", Committed: true}},
		{"plugin", wire.Run{WiredFor: "claude", Event: "Stop", Plugin: true}},
		{copilotLocal, wire.Run{WiredFor: "copilot", Event: "agentStop"}},
		{copilotTeam, wire.Run{WiredFor: "copilot", Event: "agentStop", Committed: true}},
		{cursorHooks, wire.Run{WiredFor: "cursor", Event: "stop"}},
	}
	for present := range 1 << len(runs) {
		root := t.TempDir()
		for i, c := range runs {
			if present>>i&1 == 1 {
				r.write(filepath.Join(root, c.file), r.read(c.file))
			}
		}
		for _, harness := range []string{"claude", "copilot", "cursor"} {
			started, answered := 0, 0
			for i, c := range runs {
				if present>>i&1 == 0 || c.run.WiredFor != "claude" && c.run.WiredFor != harness {
					continue
				}
				c.run.Harness, c.run.Root, c.run.CommonDir = harness, root, filepath.Join(root, ".git")
				if started++; !c.run.GivesWay() {
					answered++
				}
			}
			if answered != min(started, 1) {
				t.Errorf("with files %06b, %d of %s's %d hooks answer", present, answered, harness, started)
			}
		}
	}

	// A harness that was started in a subfolder may run the work tree's hooks.
	borrowed := wire.Run{Harness: "copilot", WiredFor: "claude", Event: "Stop", Root: r.Root, ProjectDir: r.path("src")}
	r.equal(true, borrowed.GivesWay())

	// In a subfolder, Claude Code skips the committed settings.
	r.ok(os.Remove(r.path(local)))
	plugin := wire.Run{Harness: "claude", WiredFor: "claude", Event: "Stop", Plugin: true, Root: r.Root, CommonDir: r.CommonDir, ProjectDir: r.path("src")}
	r.equal(false, plugin.GivesWay())
}
