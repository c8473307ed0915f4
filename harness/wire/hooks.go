package wire

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/internal/jsonedit"
)

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

// A hookHandler has the keys of every harness. Each uses only some.
type hookHandler struct {
	Type       string `json:"type,omitempty"`
	Command    string `json:"command"`
	Windows    string `json:"commandWindows,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Matcher    string `json:"matcher,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
}

// A layout is how a harness's hook file differs from Claude Code's.
type layout struct {
	// flat lists an event's handlers without groups, each with its own matcher, in a
	// file that states its version.
	flat bool
	// powerShell adds the command that Copilot runs on Windows. It denies a tool call
	// whose hook fails, as one for a POSIX shell would there.
	powerShell bool
	// adapt rewrites a handler as Claude Code takes it. call is its command for any
	// shell: memo by name, with failures showing.
	adapt func(h *hookHandler, call string)
}

// hooks are memo's entries under "hooks" in a JSON file.
type hooks struct {
	*dialect.Dialect
	layout
	committed bool // they give way to the same hooks in a local file
}

func hooksOf(harness string, l layout) hooks {
	return hooks{Dialect: dialect.Lookup(harness), layout: l}
}

func (h hooks) forTeam() hooks {
	h.committed, h.powerShell = true, true // a teammate may be on Windows
	return h
}

// teamHooks returns the committed twin of a local file's hooks.
func (s *site) teamHooks(path string, h hooks) file {
	h = h.forTeam()
	return file{path: path, part: h, team: true, unused: !s.commitHooks && !h.present(s.peek(path))}
}

// A wiredHook is one of memo's handlers in a file.
type wiredHook struct {
	command
	event string
	entry jsonedit.Path // in the event's list: the handler's group, or the handler
	path  jsonedit.Path
}

func (hooks) what() string { return "hooks" }

func (h hooks) args(event string) string {
	args := "hook " + event + " --harness " + h.Name
	if h.committed {
		args += " --committed"
	}
	return args
}

func (h hooks) handler(e dialect.Hook, binary string) hookHandler {
	handler := hookHandler{Type: "command", Command: commandLine(binary, h.args(e.Name)) + ignoreFailure, Timeout: e.Timeout}
	call := commandLine(program, h.args(e.Name))
	if h.powerShell {
		handler.PowerShell = "try { " + call + " 2>$null } catch {}; exit 0"
	}
	if h.adapt != nil {
		h.adapt(&handler, call)
	}
	return handler
}

// entry returns what goes in the event's list.
func (h hooks) entry(e dialect.Hook, binary string) any {
	handler := h.handler(e, binary)
	if h.flat {
		handler.Matcher = e.Matcher
		return handler
	}
	return hookGroup{e.Matcher, []hookHandler{handler}}
}

// handlers lists those of one entry in an event's list.
func (h hooks) handlers(doc *jsonedit.Doc, entry jsonedit.Path) (paths []jsonedit.Path) {
	if h.flat {
		return []jsonedit.Path{entry}
	}
	for i := range doc.Len(entry.To("hooks")) {
		paths = append(paths, entry.To("hooks", i))
	}
	return paths
}

func (h hooks) find(doc *jsonedit.Doc) []wiredHook {
	var found []wiredHook
	for _, name := range doc.Keys(jsonedit.Path{"hooks"}) {
		entries := jsonedit.Path{"hooks", name}
		for i := range doc.Len(entries) {
			for _, path := range h.handlers(doc, entries.To(i)) {
				c, ok := parseCommand(doc.Text(path.To("command")))
				if ok && c.args == h.args(name) && isWord(name) {
					found = append(found, wiredHook{c, name, entries.To(i), path})
				}
			}
		}
	}
	return found
}

func isWord(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') })
}

func versionPath() jsonedit.Path { return jsonedit.Path{"version"} }

// put refreshes handlers in place, since Codex trusts each by its position.
func (h hooks) put(doc *jsonedit.Doc, binary string) {
	if h.flat && !doc.Has(versionPath()) {
		doc.Set(versionPath(), 1)
	}
	missing := slices.Clone(h.Hooks)
	for _, w := range slices.Backward(h.find(doc)) {
		i := slices.IndexFunc(missing, func(e dialect.Hook) bool {
			return e.Name == w.event && e.Matcher == doc.Text(w.entry.To("matcher"))
		})
		if i < 0 {
			w.drop(doc, jsonedit.Parse(nil))
			continue
		}
		w.refresh(doc, h.handler(missing[i], binary))
		missing = slices.Delete(missing, i, i+1)
	}
	for _, e := range missing {
		doc.Append(jsonedit.Path{"hooks", e.Name}, h.entry(e, binary))
	}
}

// refresh keeps a command for Windows that the user has tuned.
func (w wiredHook) refresh(doc *jsonedit.Doc, handler hookHandler) {
	encoded, _ := json.Marshal(handler) // it has only plain fields
	want := jsonedit.Parse(encoded)
	doc.Set(w.path.To("command"), handler.Command)
	for _, key := range want.Keys(nil) {
		if strings.HasPrefix(key, "timeout") || !doc.Has(w.path.To(key)) {
			doc.Set(w.path.To(key), want.Raw(jsonedit.Path{key}))
		}
	}
}

func (w wiredHook) drop(doc, original *jsonedit.Doc) {
	if doc.Len(w.entry.To("hooks")) > 1 {
		doc.Delete(w.path)
		return
	}
	doc.Delete(w.entry)
	doc.Prune(jsonedit.Path{"hooks", w.event}, original)
}

func (h hooks) drop(doc, original *jsonedit.Doc) {
	found := h.find(doc)
	for _, w := range slices.Backward(found) {
		w.drop(doc, original)
	}
	// Hooks that the user has added since need the version too.
	if h.flat && found != nil && !original.Has(versionPath()) && len(doc.Keys(jsonedit.Path{"hooks"})) == len(original.Keys(jsonedit.Path{"hooks"})) {
		doc.Delete(versionPath())
		doc.Prune(nil, original)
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
