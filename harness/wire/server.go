package wire

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/memo/memo/internal/jsonedit"
	"github.com/memo/memo/internal/problem"
)

const (
	sharedServerFile = ".mcp.json"
	serverArgs       = "mcp"
	stdioEntry       = `{"command":"memo","args":["mcp"]}`
)

// sharedServer is read by Claude Code and others. Without alwaysLoad, Claude
// Code shows the model only the names of the tools.
func sharedServer() file {
	return file{path: sharedServerFile, part: server{"mcpServers", `{"command":"memo","args":["mcp"],"alwaysLoad":true}`}}
}

// server is memo's entry in a JSON file's table of MCP servers.
type server struct {
	table string // the table's key
	entry string // JSON
}

func (server) what() string { return "MCP server" }

func (v server) path() jsonedit.Path { return jsonedit.Path{v.table, program} }

// argv returns the entry's command and arguments, however the harness spells them.
func (v server) argv(doc *jsonedit.Doc) []string {
	if list := doc.Texts(v.path().To("command")); len(list) > 0 {
		return list
	}
	return append([]string{doc.Text(v.path().To("command"))}, doc.Texts(v.path().To("args"))...)
}

func runsServer(argv []string) bool { return isMemo(argv[0]) && slices.Contains(argv[1:], serverArgs) }

func errNameTaken() error {
	return problem.New(`it has an MCP server named "memo" that does not run `+"`memo mcp`", "rename or remove that server")
}

// add keeps an entry that the user wrote or tuned.
func (v server) add(content []byte, _ string) ([]byte, error) {
	doc := jsonedit.Parse(content)
	if !doc.Has(v.path()) {
		doc.Set(v.path(), json.RawMessage(v.entry))
	} else if !runsServer(v.argv(doc)) {
		return nil, errNameTaken()
	}
	return doc.Bytes()
}

func (v server) remove(content, original []byte) ([]byte, error) {
	doc, was := jsonedit.Parse(content), jsonedit.Parse(original)
	if !v.present(content) {
		return doc.Bytes()
	}
	doc.Delete(v.path())
	doc.Prune(jsonedit.Path{v.table}, was)
	return doc.BytesOr(original)
}

func (v server) present(content []byte) bool {
	return slices.Equal(v.argv(jsonedit.Parse(content)), []string{program, serverArgs})
}

func (v server) commands(content []byte) []command {
	return serverCommands(v.argv(jsonedit.Parse(content)))
}

func serverCommands(argv []string) []command {
	if !runsServer(argv) {
		return nil
	}
	return []command{{program: argv[0], args: strings.Join(argv[1:], " ")}}
}

// plain reports whether the entry, once installed, runs memo and sets nothing
// else, such as variables that would choose a gateway or load other code.
func (v server) plain(content []byte) bool {
	content, err := v.add(content, program)
	return err == nil && v.present(content) && !slices.ContainsFunc(jsonedit.Parse(content).Keys(v.path()), func(key string) bool {
		return !slices.Contains([]string{"command", "args", "type", "alwaysLoad", "timeout"}, key)
	})
}

// pinnedEntry is a server entry, as JSON and so also YAML, for the user's own
// config of a harness that starts outside the repository.
func (s *site) pinnedEntry() string {
	entry, _ := json.Marshal(struct { // strings always encode
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{s.binary, []string{"-C", s.Root, serverArgs}})
	return string(entry)
}
