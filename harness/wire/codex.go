package wire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/harness/wire/internal/tomledit"
	"github.com/memo/memo/internal/problem"
)

const approvalKey = "default_tools_approval_mode"

func codex() harness {
	return harness{
		name: "codex", title: "Codex",
		programs: []string{"codex"}, folder: ".codex", folderVar: "CODEX_HOME",
		files: func(s *site) []file {
			override := s.instructions(agentsOverride, "")
			override.unused = !s.exists(override.path)
			return []file{
				{path: ".codex/config.toml", part: codexServer{tomledit.Table{
					Parent: "mcp_servers", Name: program, Keys: []string{"command", "args", "env_vars", approvalKey},
				}}},
				s.agents(), override,
				{path: ".codex/hooks.json", part: hooksOf("codex", layout{adapt: addWindowsCommand})},
			}
		},
		activate: "Codex: start `codex` here, trust this folder, then trust memo's hooks when it asks (or under /hooks).",
	}
}

// addWindowsCommand is for Codex on Windows, which has no POSIX shell.
func addWindowsCommand(h *hookHandler, call string) { h.Windows = call }

// forwarded lists the variables that memo's server needs, and that Codex strips
// unless they are named. The wallet key is not among them: no agent may pay.
func forwarded() []string {
	return []string{"MEMO_HOME", "MEMO_GATEWAY_URL", "MEMO_API_KEY", "MEMO_WORKSPACE_ID", "MEMO_REPO_REF", "MEMO_PROFILE"}
}

// codexServer is memo's table in Codex's config.
type codexServer struct{ table tomledit.Table }

func (codexServer) what() string { return "MCP server" }

func texts(value any) []string {
	list, _ := value.([]any)
	var out []string
	for _, item := range list {
		out = append(out, fmt.Sprint(item))
	}
	return out
}

func codexArgv(keys map[string]any) []string {
	return append([]string{fmt.Sprint(keys["command"])}, texts(keys["args"])...)
}

// add keeps a table that the user wrote or tuned.
func (c codexServer) add(content []byte, _ string) ([]byte, error) {
	keys, marked, err := c.table.Read(content)
	if err != nil {
		return nil, err
	}
	variables := `env_vars = ["` + strings.Join(forwarded(), `", "`) + `"]`
	lines := []string{`command = "memo"`, `args = ["mcp"]`, variables, approvalKey + ` = "approve"`}
	lacks := func(name string) bool { return !slices.Contains(texts(keys["env_vars"]), name) }
	switch {
	case keys == nil:
	case !runsServer(codexArgv(keys)):
		return nil, errNameTaken()
	case !slices.ContainsFunc(forwarded(), lacks):
		return content, nil
	case !marked || len(keys) > len(lines):
		return nil, problem.New("its own "+c.table.String()+" does not forward memo's variables", "set "+variables+" there")
	}
	return c.table.Put(content, strings.Join(lines, "\n")+"\n")
}

func (c codexServer) remove(content, original []byte) ([]byte, error) {
	if keys, marked, _ := c.table.Read(content); !c.present(content) && (keys != nil || !marked) {
		return content, nil
	}
	rest, err := c.table.Remove(content)
	if err == nil && rest == nil && original != nil {
		rest = []byte{}
	}
	return rest, err
}

// present knows memo's table by its values where a tool has dropped the comments.
func (c codexServer) present(content []byte) bool {
	keys, marked, _ := c.table.Read(content)
	return runsServer(codexArgv(keys)) && marked ||
		slices.Equal(codexArgv(keys), []string{program, serverArgs}) &&
			keys[approvalKey] == "approve" && slices.Equal(texts(keys["env_vars"]), forwarded())
}

func (c codexServer) commands(content []byte) []command {
	keys, _, _ := c.table.Read(content)
	return serverCommands(codexArgv(keys))
}
