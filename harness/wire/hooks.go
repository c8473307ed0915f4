package wire

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/internal/jsonedit"
)

// HasClaudeHook reports whether init has wired an event for Claude Code in a work
// tree, or in the main checkout, whose local settings apply there too.
func HasClaudeHook(root, commonDir, event string) bool {
	return slices.ContainsFunc([]string{root, filepath.Dir(commonDir)}, func(dir string) bool {
		content, _ := readText(filepath.Join(dir, claudeLocal))
		doc := jsonedit.Parse(content)
		return !doc.Loose() && slices.ContainsFunc(claudeHooks().find(doc), func(w wiredHook) bool { return w.event == event })
	})
}

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Windows string `json:"commandWindows,omitempty"`
	Timeout int    `json:"timeout"`
}

// hooks are memo's entries under "hooks", laid out as Claude Code does.
type hooks struct{ *dialect.Dialect }

// A wiredHook is one of memo's handlers in a file.
type wiredHook struct {
	command
	event string
	group jsonedit.Path
	index int
}

func (w wiredHook) path() jsonedit.Path { return w.group.To("hooks", w.index) }

func (hooks) what() string { return "hooks" }

func (h hooks) args(event string) string { return "hook " + event + " --harness " + h.Name }

func (h hooks) handler(e dialect.Hook, binary string) hookHandler {
	handler := hookHandler{Type: "command", Command: commandLine(binary, h.args(e.Name)) + ignoreFailure, Timeout: e.Timeout}
	if h.WindowsCommand {
		handler.Windows = commandLine(program, h.args(e.Name))
	}
	return handler
}

func (h hooks) find(doc *jsonedit.Doc) []wiredHook {
	var found []wiredHook
	for _, name := range doc.Keys(jsonedit.Path{"hooks"}) {
		groups := jsonedit.Path{"hooks", name}
		for g := range doc.Len(groups) {
			for i := range doc.Len(groups.To(g, "hooks")) {
				c, ok := parseCommand(doc.Text(groups.To(g, "hooks", i, "command")))
				if ok && c.args == h.args(name) && isWord(name) {
					found = append(found, wiredHook{c, name, groups.To(g), i})
				}
			}
		}
	}
	return found
}

func isWord(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') })
}

// put refreshes handlers in place, since Codex trusts each by its position.
func (h hooks) put(doc *jsonedit.Doc, binary string) {
	missing := slices.Clone(h.Hooks)
	for _, w := range slices.Backward(h.find(doc)) {
		i := slices.IndexFunc(missing, func(e dialect.Hook) bool {
			return e.Name == w.event && e.Matcher == doc.Text(w.group.To("matcher"))
		})
		if i < 0 {
			w.drop(doc, jsonedit.Parse(nil))
			continue
		}
		handler := h.handler(missing[i], binary)
		doc.Set(w.path().To("command"), handler.Command)
		if key := w.path().To("commandWindows"); handler.Windows != "" && !doc.Has(key) {
			doc.Set(key, handler.Windows)
		}
		doc.Set(w.path().To("timeout"), handler.Timeout)
		missing = slices.Delete(missing, i, i+1)
	}
	for _, e := range missing {
		doc.Append(jsonedit.Path{"hooks", e.Name}, hookGroup{e.Matcher, []hookHandler{h.handler(e, binary)}})
	}
}

func (w wiredHook) drop(doc, original *jsonedit.Doc) {
	if doc.Len(w.group.To("hooks")) > 1 {
		doc.Delete(w.path())
		return
	}
	doc.Delete(w.group)
	doc.Prune(jsonedit.Path{"hooks", w.event}, original)
}

func (h hooks) drop(doc, original *jsonedit.Doc) {
	for _, w := range slices.Backward(h.find(doc)) {
		w.drop(doc, original)
	}
}

func (h hooks) add(content []byte, binary string) ([]byte, error) {
	doc := jsonedit.Parse(content)
	h.put(doc, binary)
	return doc.Bytes()
}

func (h hooks) remove(content, original []byte) ([]byte, error) {
	doc := jsonedit.Parse(content)
	h.drop(doc, jsonedit.Parse(original))
	return doc.BytesOr(original)
}

func (h hooks) present(content []byte) bool { return len(h.commands(content)) > 0 }

func (h hooks) commands(content []byte) []command {
	var commands []command
	for _, w := range h.find(jsonedit.Parse(content)) {
		commands = append(commands, w.command)
	}
	return commands
}
