package wire

import "fmt"

func openclaw() harness {
	h := harness{
		name: "openclaw", title: "OpenClaw",
		programs: []string{"openclaw"}, folder: ".openclaw", folderVar: "OPENCLAW_STATE_DIR", config: "openclaw.json",
		files: func(*site) []file { return nil },
	}
	h.steps = func(s *site) []string {
		return []string{
			fmt.Sprintf("OpenClaw: merge this into %s:\n\n"+`{"mcp":{"servers":{"memo":%s}}}`, s.config(h), s.pinnedEntry()),
			"OpenClaw: add this to AGENTS.md in its own workspace folder:\n\n" + Instructions[:len(Instructions)-1],
		}
	}
	return h
}
