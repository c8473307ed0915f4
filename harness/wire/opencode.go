package wire

func opencode() harness {
	entry := server{"mcp", `{"type":"local","command":["memo","mcp"]}`}
	return harness{
		name: "opencode", title: "OpenCode",
		programs: []string{"opencode"}, folder: ".config/opencode",
		files: func(s *site) []file {
			config := s.oneOf(file{path: "opencode.jsonc", part: entry}, file{path: "opencode.json", part: entry})
			return append(config, s.agents())
		},
	}
}
