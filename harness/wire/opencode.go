package wire

import (
	"bytes"
	_ "embed"

	"github.com/memo/memo/internal/problem"
)

//go:embed opencode.mjs
var opencodeSource string

func opencode() harness {
	entry := server{"mcp", `{"type":"local","command":["memo","mcp"]}`}
	return harness{
		name: "opencode", title: "OpenCode",
		programs: []string{"opencode"}, folder: ".config/opencode",
		files: func(s *site) []file {
			config := s.oneOf(file{path: "opencode.jsonc", part: entry}, file{path: "opencode.json", part: entry})
			return append(config, file{path: ".opencode/plugins/memo.js", part: opencodePlugin{}}, s.agents())
		},
	}
}

// opencodePlugin is a whole file, which is known by its first line.
type opencodePlugin struct{}

func (opencodePlugin) what() string { return "plugin" }

func (opencodePlugin) present(content []byte) bool {
	return bytes.Contains(content, []byte("// memo's plugin for OpenCode. `memo init` writes this file"))
}

// add keeps the line ends that git may have given the file.
func (p opencodePlugin) add(content []byte, _ string) ([]byte, error) {
	source := bytes.ReplaceAll([]byte(opencodeSource), []byte("\r\n"), []byte("\n"))
	switch {
	case len(bytes.TrimSpace(content)) > 0 && !p.present(content):
		return nil, problem.New("it is a plugin that memo did not write", "rename it")
	case bytes.Contains(content, []byte("\r\n")):
		return bytes.ReplaceAll(source, []byte("\n"), []byte("\r\n")), nil
	}
	return source, nil
}

func (p opencodePlugin) remove(content, original []byte) ([]byte, error) {
	if !p.present(content) {
		return content, nil
	}
	return original, nil
}

// commands has one for them all, since the plugin calls each hook in the same way.
func (p opencodePlugin) commands(content []byte) []command {
	const args = "hook session.created --harness opencode"
	if !p.present(content) {
		return nil
	}
	return []command{{program: program, args: args, line: commandLine(program, args)}}
}
