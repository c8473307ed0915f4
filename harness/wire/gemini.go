package wire

import (
	"slices"

	"github.com/memo/memo/internal/jsonedit"
)

const geminiMemory = "GEMINI.md"

func gemini() harness {
	const settings = ".gemini/settings.json"
	return harness{
		name: "gemini", title: "Gemini CLI",
		programs: []string{"gemini"}, folder: ".gemini",
		files: func(s *site) []file {
			doc, key := jsonedit.Parse(s.peek(settings)), jsonedit.Path{"context", "fileName"}
			memory, agents := s.instructions(geminiMemory, ""), s.agents()
			memory.unused = doc.Text(key) == agentsFile || slices.Contains(doc.Texts(key), agentsFile)
			agents.unused = !memory.unused
			inMilliseconds := layout{adapt: func(h *hookHandler, _ string) { h.Timeout *= 1000 }}
			return []file{{path: settings, part: parts{server{"mcpServers", stdioEntry}, hooksOf("gemini", inMilliseconds)}}, memory, agents}
		},
		activate: "Gemini CLI: trust this folder when it asks.",
	}
}
