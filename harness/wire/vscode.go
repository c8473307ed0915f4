package wire

func vscode() harness {
	return harness{
		name: "vscode", title: "VS Code",
		programs: []string{"code"}, folder: ".copilot", with: copilotName,
		files: func(s *site) []file {
			return []file{
				{path: ".vscode/mcp.json", part: server{"servers", stdioEntry}},
				s.instructions(".github/copilot-instructions.md", ""), s.agents(),
			}
		},
		activate: "VS Code: trust the memo server when it asks.",
	}
}
