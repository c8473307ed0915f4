package wire

func cursor() harness {
	return harness{
		name: "cursor", title: "Cursor",
		programs: []string{"cursor", "cursor-agent"}, folder: ".cursor",
		files: func(s *site) []file {
			return []file{{path: ".cursor/mcp.json", part: server{"mcpServers", stdioEntry}}, s.agents()}
		},
		activate: "Cursor: enable the memo server in its MCP settings.",
	}
}
