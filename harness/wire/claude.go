package wire

import (
	"path/filepath"
	"slices"

	"github.com/memo/memo/harness/wire/internal/jsonedit"
)

const (
	claudeName         = "claude"
	claudeMemory       = "CLAUDE.md"
	claudeNestedMemory = ".claude/CLAUDE.md"
	// The local settings apply when Claude Code starts in a subfolder; the
	// project's do not.
	claudeLocal = ".claude/settings.local.json"
)

func claude() harness {
	return harness{
		name: claudeName, title: "Claude Code",
		programs: []string{"claude"}, folder: ".claude", folderVar: "CLAUDE_CONFIG_DIR",
		files: func(s *site) []file {
			settings := claudeSettings{approve: s.mayApprove(), hidden: inheritedStatusLine(s.Clone)}
			return append(s.claudeInstructions(), file{path: claudeLocal, part: settings, local: true})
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

// claudeInstructions makes no CLAUDE.md where Claude Code reads an AGENTS.md for
// want of one. An import would not make up for it: started in a subfolder,
// Claude Code does not follow imports unasked.
func (s *site) claudeInstructions() []file {
	memory := s.fallbackInstructions(claudeMemory, agentsFile, "@"+agentsFile)
	files := s.oneOf(memory, s.instructions(claudeNestedMemory, ""))
	if !s.exists(claudeMemory) && !s.exists(claudeNestedMemory) {
		files[0].unused = s.hasOwnText(agentsFile) && !s.claudeMemoryAbove()
		files[1].unused = true
	}
	return files
}

// claudeMemoryAbove reports whether a folder above the root hides AGENTS.md anyway.
func (s *site) claudeMemoryAbove() bool {
	for dir := s.Root; dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); s.exists(filepath.Join(dir, claudeMemory)) {
			return true
		}
	}
	return false
}

const makeStrict = "remove its comments and trailing commas"

// tooLooseForClaude lists files that memo can edit but Claude Code cannot read.
func (s *site) tooLooseForClaude() []string {
	return slices.DeleteFunc([]string{sharedServerFile, claudeLocal}, func(path string) bool {
		return !jsonedit.Parse(s.peek(path)).Loose()
	})
}

// mayApprove keeps memo from vouching for whatever a repository calls "memo".
func (s *site) mayApprove() bool { return sharedServer().part.(server).plain(s.peek(sharedServerFile)) }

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
	hooks{claudeName}.put(doc, binary)
	return doc.Bytes()
}

func (c claudeSettings) remove(content, original []byte) ([]byte, error) {
	doc, was := jsonedit.Parse(content), jsonedit.Parse(original)
	hooks{claudeName}.drop(doc, was)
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
	return hooks{claudeName}.present(content)
}

func (claudeSettings) commands(content []byte) []command {
	commands := hooks{claudeName}.commands(content)
	if c, _, ok := parseStatusLine(jsonedit.Parse(content).Text(statusLinePath("command"))); ok {
		commands = append(commands, c)
	}
	return commands
}
