package wire

import "fmt"

const hermesMemory, hermesHiddenMemory = "HERMES.md", ".hermes.md"

func hermes() harness {
	h := harness{
		name: "hermes", title: "Hermes",
		programs: []string{"hermes"}, folder: ".hermes", folderVar: "HERMES_HOME", config: "config.yaml",
		files: func(s *site) []file {
			return s.oneOf(s.instructions(hermesHiddenMemory, ""), s.instructions(hermesMemory, ""),
				s.instructions(agentsOverride, ""), s.agents())
		},
	}
	h.steps = func(s *site) []string {
		return []string{fmt.Sprintf("Hermes: add this to %s:\n\nmcp_servers:\n  memo: %s", s.config(h), s.pinnedEntry())}
	}
	return h
}
