package wire_test

import (
	"os"
	"strings"
	"testing"

	"github.com/memo/memo/harness/wire"
)

// checkOutLinksAsFiles commits the work tree, and checks it out as git does on Windows.
func (r *repo) checkOutLinksAsFiles(links map[string]string) {
	for name, target := range links {
		r.link(name, target)
	}
	r.commit()
	r.git("config", "core.symlinks", "false")
	for name := range links {
		r.ok(os.Remove(r.path(name)))
	}
	r.git("restore", ".")
}

func TestLinksCheckedOutAsFilesSurvive(t *testing.T) {
	links := map[string]string{
		"CLAUDE.md": "AGENTS.md", "GEMINI.md": "CLAUDE.md", ".github/copilot-instructions.md": "../docs/not-yet.md",
		".cursor/mcp.json": "../.mcp.json", ".codex": "conf/codex",
	}
	bothWays(t, everything(), func(r *repo) {
		for _, name := range []string{"AGENTS.md", "docs/keep", "conf/codex/keep"} {
			r.write(name, "ours\n")
		}
		r.checkOutLinksAsFiles(links)
	}, func(r *repo) {
		for name, target := range links {
			r.equal(target, r.read(name))
		}
		r.equal(1, strings.Count(r.read("AGENTS.md"), "memo:begin"))
		r.has("docs/not-yet.md", "memo_context")
		r.has("conf/codex/config.toml", "[mcp_servers.memo]")
		r.has("CLAUDE.local.md", "memo_context", "\n@AGENTS.md\n")
		r.equal(false, strings.Contains(r.git("status", "--porcelain"), "CLAUDE"))
		r.equal("", r.failures(r.Context()))
	})
}

func TestHintIsReadThroughAPlainLink(t *testing.T) {
	r := newRepo(t, map[string]string{"docs/agents.md": "ours\n"})
	r.checkOutLinksAsFiles(map[string]string{"CLAUDE.md": "docs/agents.md"})
	steps := r.install(wire.Options{Hint: wire.Hint{Gateway: "https://memo.example"}}).Steps
	r.equal("https://memo.example", wire.ReadHint(r.Root).Gateway)
	r.equal("Commit what your teammates' agents need too: .mcp.json, docs/agents.md", steps[len(steps)-1])
}

func TestPlainLinkThatCannotBeFollowedIsLeftAlone(t *testing.T) {
	for name, target := range map[string]string{
		"CLAUDE.md": "../home/notes.md", "GEMINI.md": ".git/config", "AGENTS.md": "AGENTS.md", ".githooks/post-commit": "all",
	} {
		r := newRepo(t, map[string]string{"../home/notes.md": "mine\n"})
		r.HooksDir = r.path(".githooks")
		r.checkOutLinksAsFiles(map[string]string{name: target})
		before := r.snapshot()
		if problems := r.tryInstall(everything()).Problems; len(problems) != 1 || problems[0].Path != name {
			t.Errorf("%s: got %v", name, problems)
		}
		r.equal(target, r.read(name))
		r.equal("mine\n", r.read("../home/notes.md"))
		r.apply(wire.Uninstall(r.Clone))
		r.equal(before, r.snapshot())
	}
}

func TestFileThatReplacedALinkIsEditedInPlace(t *testing.T) {
	bothWays(t, wire.Options{}, func(r *repo) {
		r.link("CLAUDE.md", "AGENTS.md")
		r.commit()
		r.ok(os.Remove(r.path("CLAUDE.md")))
		r.write("CLAUDE.md", "mine")
	}, func(r *repo) { r.has("CLAUDE.md", "mine", "memo_context") })
}

func TestLinkWithTheBlockInItsTargetIsMended(t *testing.T) {
	const broken = "AGENTS.md\n\n<!-- memo:begin -->\n\nSee src/cart.ts\n<!-- memo:end -->"
	for _, plain := range []bool{false, true} {
		for _, run := range []func(*repo){func(r *repo) { r.install(wire.Options{}) }, func(r *repo) { r.uninstall() }} {
			r := newRepo(t, map[string]string{"AGENTS.md": "ours\n"})
			if plain {
				r.checkOutLinksAsFiles(map[string]string{"CLAUDE.md": broken})
			} else {
				r.link("CLAUDE.md", broken)
				r.commit()
			}
			r.equal(true, strings.Contains(r.failures(t.Context()), "CLAUDE.md: this link is broken"))
			run(r)
			r.commit()
			r.equal("AGENTS.md", r.git("cat-file", "blob", "HEAD:CLAUDE.md"))
			r.equal("120000", r.git("ls-files", "--stage", "CLAUDE.md")[:6])
		}
	}
}
