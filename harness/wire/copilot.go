package wire

const (
	copilotName  = "copilot"
	copilotLocal = ".github/hooks/memo.local.json"
	copilotTeam  = ".github/hooks/memo.json" // the cloud agent can see only this one
)

// copilot finds memo's server in .mcp.json, which every clone gets.
func copilot() harness {
	return harness{
		name: copilotName, title: "Copilot CLI",
		programs: []string{"copilot"}, folder: ".copilot", folderVar: "COPILOT_HOME",
		files: func(s *site) []file {
			team := s.teamHooks(copilotTeam, copilotHooks())
			// Copilot would start both, and one of them would only give way.
			local := file{path: copilotLocal, part: copilotHooks(), local: true, unused: !team.unused && !s.exists(copilotLocal)}
			return []file{local, team, s.agents()}
		},
		activate: "Copilot: restart it, and trust this folder if it asks.",
	}
}

func copilotHooks() hooks {
	return hooksOf(copilotName, layout{flat: true, powerShell: true, adapt: func(h *hookHandler, _ string) {
		h.Timeout, h.TimeoutSec = 0, h.Timeout
	}})
}
