package keys

import (
	"path"
	"strings"
)

// Format is JSON, TOML or YAML by the file's name, or empty. Stored evidence is
// parsed by it, so a name may be added and never taken away.
func Format(file string) string {
	name := strings.ToLower(path.Base(file))
	switch name {
	case "composer.lock", "flake.lock", "pipfile.lock", "deno.lock", "bun.lock":
		return "JSON"
	case "cargo.lock", "poetry.lock", "uv.lock", "pipfile":
		return "TOML"
	}
	switch path.Ext(name) {
	case ".json", ".jsonc", ".webmanifest", ".code-workspace", ".babelrc", ".swcrc", ".eslintrc":
		return "JSON"
	case ".toml":
		return "TOML"
	case ".yaml", ".yml", ".prettierrc", ".clang-format", ".clang-tidy":
		return "YAML"
	}
	return ""
}
