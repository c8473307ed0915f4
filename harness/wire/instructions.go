package wire

import (
	"bytes"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/harness/wire/internal/block"
	"github.com/memo/memo/internal/textfmt"
)

const (
	agentsFile     = "AGENTS.md"
	agentsOverride = "AGENTS.override.md" // Codex and Hermes read it instead
)

// Instructions is the text of memo's block in an instruction file. Every session pays for it.
const Instructions = "## memo\n\n" +
	"Start tasks with `memo_context`, find code with `memo_retrieve`, save findings with `memo_note`. " +
	"Without MCP: `memo context \"TASK\"` and `memo note \"TEXT\" --evidence PATH#SYMBOL`.\n"

const hintOpen, hintClose = "<!-- memo:hint ", " -->"

// A Hint tells a teammate's init how the repository is set up. Anyone who can
// commit can write one, so it must never choose the gateway by itself.
type Hint struct {
	Gateway string   `json:"gateway,omitempty"`
	Include []string `json:"include,omitempty"`
}

// ReadHint returns the hint in the instruction block of the work tree at root.
// The gateway is an http(s) URL without credentials that needs no shell
// quoting; prefixes are printable relative paths. Anything else is dropped.
func ReadHint(root string) Hint {
	home, _ := os.UserHomeDir() // for git's settings
	s := &site{Clone: Clone{Root: root, Home: home, Getenv: os.Getenv}}
	s.Root = s.follow(root)
	return s.readHint()
}

func (s *site) readHint() Hint {
	for _, path := range []string{claudeMemory, claudeNestedMemory, agentsFile, geminiMemory, hermesMemory, hermesHiddenMemory} {
		body, _ := block.Markdown(program).Body(s.peek(path))
		_, text, _ := strings.Cut(body, hintOpen)
		text, _, _ = strings.Cut(text, hintClose)
		var h Hint
		if json.Unmarshal([]byte(text), &h) == nil {
			return h.clean()
		}
	}
	return Hint{}
}

func (h Hint) clean() Hint {
	var out Hint
	if u, err := url.Parse(h.Gateway); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		text := (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
		if textfmt.ShellWord(text) == text {
			out.Gateway = text
		}
	}
	for _, prefix := range h.Include {
		if filepath.IsLocal(prefix) && !strings.ContainsFunc(prefix, func(r rune) bool { return !unicode.IsPrint(r) }) {
			out.Include = append(out.Include, prefix)
		}
	}
	return out
}

// over fills what h leaves open from old, and keeps old's spelling of the same.
func (h Hint) over(old Hint) Hint {
	out := h.clean()
	if out.Gateway == "" || strings.TrimRight(out.Gateway, "/") == strings.TrimRight(old.Gateway, "/") {
		out.Gateway = old.Gateway
	}
	if h.Include == nil || slices.Equal(slices.Sorted(slices.Values(out.Include)), slices.Sorted(slices.Values(old.Include))) {
		out.Include = old.Include
	}
	return out
}

// instructions is the block that tells an agent when to call memo.
type instructions struct{ marked }

// add leaves a block that a formatter has wrapped anew as it is.
func (i instructions) add(content []byte, binary string) ([]byte, error) {
	if old, ok := i.markers.Body(content); ok && slices.Equal(strings.Fields(old), strings.Fields(i.body)) {
		return content, nil
	}
	return i.marked.add(content, binary)
}

// instructions returns the block for path, with an optional last paragraph.
func (s *site) instructions(path, last string) file {
	body := "\n" + Instructions + "\n"
	if last != "" {
		body += last + "\n\n"
	}
	if s.hint.Gateway != "" || len(s.hint.Include) > 0 {
		hint, _ := json.Marshal(s.hint) // escapes ">", so no value can end the comment
		body += hintOpen + string(hint) + hintClose + "\n"
	}
	return file{path: path, part: instructions{marked{block.Markdown(program), "instructions", body}}}
}

// fallbackInstructions is for a file whose mere presence stops some harness
// from reading hidden. Where memo made the file, pointer leads there.
func (s *site) fallbackInstructions(path, hidden, pointer string) file {
	body, _ := block.Markdown(program).Body(s.peek(path))
	if s.hasOwnText(hidden) && (!s.hasOwnText(path) || strings.Contains(body, pointer)) {
		return s.instructions(path, pointer)
	}
	return s.instructions(path, "")
}

// hasOwnText reports whether path holds more than memo's block.
func (s *site) hasOwnText(path string) bool {
	content, err := readFile(s.follow(path))
	if err != nil {
		return false
	}
	rest, _ := block.Markdown(program).Remove(content)
	return len(bytes.TrimSpace(rest)) > 0
}

// agents returns AGENTS.md. OpenCode and Hermes read CLAUDE.md only without it.
func (s *site) agents() file {
	return s.fallbackInstructions(agentsFile, claudeMemory, "This project's other instructions are in `CLAUDE.md`.")
}

// oneOf marks all the files unused but one: the first that exists, or else the last.
func (s *site) oneOf(files ...file) []file {
	chosen := slices.IndexFunc(files, func(f file) bool { return s.exists(f.path) })
	if chosen < 0 {
		chosen = len(files) - 1
	}
	for i := range files {
		files[i].unused = i != chosen
	}
	return files
}
