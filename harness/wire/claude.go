package wire

import (
	"bytes"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/memo/memo/internal/jsonedit"
)

const (
	claudeName         = "claude"
	claudeMemory       = "CLAUDE.md"
	claudeNestedMemory = ".claude/CLAUDE.md"
	claudeLocalMemory  = "CLAUDE.local.md"
	// The local settings apply when Claude Code starts in a subfolder; the
	// project's do not.
	claudeLocal = ".claude/settings.local.json"
	claudeTeam  = ".claude/settings.json"
)

func claude() harness {
	return harness{
		name: claudeName, title: "Claude Code",
		programs: []string{"claude"}, folder: ".claude", folderVar: "CLAUDE_CONFIG_DIR",
		files: func(s *site) []file {
			settings := claudeSettings{approve: s.mayApprove(), hidden: inheritedStatusLine(s.Clone)}
			return append(s.claudeInstructions(), file{path: claudeLocal, part: settings, local: true}, s.teamHooks(claudeTeam, claudeHooks()))
		},
		activate: "Claude Code: restart it, and trust this folder if it asks.",
		steps: func(s *site) (steps []string) {
			if !s.mayApprove() {
				steps = append(steps, `Claude Code: the "memo" server in .mcp.json is not as memo writes it, so memo did not approve it. Read it before you do.`)
			}
			for _, path := range s.tooLooseForClaude() {
				steps = append(steps, "Claude Code: it ignores "+path+" until you "+makeStrict+".")
			}
			return steps
		},
	}
}

// claudeInstructions makes no CLAUDE.md in a repo that has only an AGENTS.md, since
// Claude Code would then stop reading that. An import would not help: in a subfolder,
// Claude Code asks before it follows one.
func (s *site) claudeInstructions() []file {
	memory := s.fallbackInstructions(claudeMemory, agentsFile, "@"+agentsFile)
	files := s.oneOf(memory, s.instructions(claudeNestedMemory, ""))
	if !s.exists(claudeMemory) && !s.exists(claudeNestedMemory) {
		files[0].unused = s.hasOwnText(agentsFile) && !s.textAbove(claudeMemory)
		files[1].unused = true
	}
	return append(files, s.claudeLocalInstructions(files))
}

// claudeLocalInstructions is for a checkout in which Claude Code would not load
// the team's instructions. The cause is this user's, so no shared file changes.
func (s *site) claudeLocalInstructions(shared []file) file {
	missed := ""
	if i := slices.IndexFunc(shared, func(f file) bool { return !f.unused }); i >= 0 {
		if s.plainLink(shared[i].path) != "" {
			missed, _ = s.locate(shared[i].path)
		}
	} else if len(bytes.TrimSpace(s.peek(claudeLocalMemory))) > 0 || s.textAbove(claudeLocalMemory, claudeNestedMemory) {
		missed = s.follow(agentsFile) // each of those hides it
	}
	f := s.instructions(claudeLocalMemory, "@"+strings.ReplaceAll(s.display(missed), " ", `\ `))
	f.local, f.unused = true, missed == ""
	return f
}

// textAbove reports whether a folder above the root has text in one of the files.
// The user's own ~/.claude/CLAUDE.md hides nothing, and does not count.
func (s *site) textAbove(names ...string) bool {
	own := s.follow(filepath.Join(s.folder(claude()), claudeMemory))
	for dir := s.Root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, name := range names {
			if path := s.follow(filepath.Join(dir, name)); path != own && len(bytes.TrimSpace(s.peek(path))) > 0 {
				return true
			}
		}
	}
	return false
}

const makeStrict = "remove its comments and trailing commas"

// tooLooseForClaude lists files that memo can edit but Claude Code cannot read.
func (s *site) tooLooseForClaude() []string {
	paths := []string{sharedServerFile, claudeLocal}
	if !s.teamHooks(claudeTeam, claudeHooks()).unused {
		paths = append(paths, claudeTeam)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return !jsonedit.Parse(s.peek(path)).Loose()
	})
}

// mayApprove keeps memo from vouching for whatever a repository calls "memo".
func (s *site) mayApprove() bool { return sharedServer().part.(server).plain(s.peek(sharedServerFile)) }

// claudeHooks are run by Copilot too, which on Windows needs a command for PowerShell.
func claudeHooks() hooks {
	return hooksOf(claudeName, layout{powerShell: runtime.GOOS == "windows"})
}

// claudeSettings is memo's share of Claude Code's local settings.
type claudeSettings struct {
	approve bool
	hidden  *jsonedit.Doc // settings whose status line memo's hides
}

// A grant is a string in a list of the settings.
type grant struct {
	list  jsonedit.Path
	value string
}

func claudeGrants() []grant {
	return []grant{
		{jsonedit.Path{"enabledMcpjsonServers"}, program},
		{jsonedit.Path{"permissions", "allow"}, "mcp__" + program},
	}
}

func (g grant) index(doc *jsonedit.Doc) int { return slices.Index(doc.Texts(g.list), g.value) }

func (claudeSettings) what() string { return "hooks, status line and tool approval" }

func (c claudeSettings) add(content []byte, binary string) ([]byte, error) {
	doc := jsonedit.Parse(content)
	for _, g := range claudeGrants() {
		if c.approve && g.index(doc) < 0 {
			doc.Append(g.list, g.value)
		}
	}
	putStatusLine(doc, c.hidden, binary)
	claudeHooks().put(doc, binary)
	return doc.Bytes()
}

func (c claudeSettings) remove(content, original []byte) ([]byte, error) {
	doc, was := jsonedit.Parse(content), jsonedit.Parse(original)
	claudeHooks().drop(doc, was)
	dropStatusLine(doc, was)
	for _, g := range claudeGrants() {
		if i := g.index(doc); i >= 0 && g.index(was) < 0 {
			doc.Delete(g.list.To(i))
			doc.Prune(g.list, was)
		}
	}
	return doc.BytesOr(original)
}

func (c claudeSettings) present(content []byte) bool {
	return claudeHooks().present(content)
}

func (claudeSettings) commands(content []byte) []command {
	commands := claudeHooks().commands(content)
	if c, _, ok := parseStatusLine(jsonedit.Parse(content).Text(statusLinePath("command"))); ok {
		commands = append(commands, c)
	}
	return commands
}
