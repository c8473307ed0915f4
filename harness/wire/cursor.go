package wire

const (
	cursorName     = "cursor"
	cursorHookFile = ".cursor/hooks.json"
)

func cursor() harness {
	return harness{
		name: cursorName, title: "Cursor",
		programs: []string{"cursor", "cursor-agent"}, folder: ".cursor",
		files: func(s *site) []file {
			return []file{
				{path: ".cursor/mcp.json", part: server{"mcpServers", stdioEntry}},
				{path: cursorHookFile, part: cursorHooks()},
				s.agents(),
			}
		},
		activate: "Cursor: enable the memo server in its MCP settings.",
	}
}

func cursorHooks() hooks {
	return hooksOf(cursorName, layout{flat: true, adapt: func(h *hookHandler, _ string) { h.Type = "" }})
}
