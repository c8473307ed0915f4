package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shellCommandsIn returns the hooks and status line in a harness's settings.
func (p person) shellCommandsIn(path string) (lines []string) {
	for _, match := range regexp.MustCompile(`"command": (".*")`).FindAllStringSubmatch(p.read(path), -1) {
		var line string
		p.must(json.Unmarshal([]byte(match[1]), &line))
		lines = append(lines, line)
	}
	return lines
}

func (p person) sh(line string) string {
	p.t.Helper()
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, p.env, strings.NewReader("{}")
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Errorf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func TestHooksOutliveAnUpgradeAndAnUninstall(t *testing.T) {
	t.Parallel()
	ann, prefix := newPerson(t, uploaderRepo(t).Dir), t.TempDir()
	_, tools, _ := strings.Cut(searchPath(t), string(os.PathListSeparator))
	ann.env[1] = "PATH=" + tools
	link, elsewhere := filepath.Join(prefix, "memo"), t.TempDir()
	install := func(path, script string) {
		ann.must(os.RemoveAll(path))
		ann.sh(`printf '#!/bin/sh\n%s\n' '` + script + `' >` + path) // by a child, so no fork inherits the open file
		ann.must(os.Chmod(path, 0o700))
	}
	ann.must(os.Symlink(binary, link))
	ann.sh("PATH=" + prefix + ":$PATH; memo init --harness claude --harness codex --git-hooks")
	local := ann.shellCommandsIn(filepath.Join(ann.dir, ".claude", "settings.local.json"))
	byName := append(ann.shellCommandsIn(filepath.Join(ann.dir, ".codex", "hooks.json")), ann.shellCommandsIn("../../harness/plugin/hooks/hooks.json")...)
	if len(local) != 11 || len(byName) != 19 {
		t.Fatalf("found %q and %q", local, byName)
	}

	install(link, "echo newer") // though the older one is still there, and the harness's PATH has neither
	for _, line := range local {
		ann.has(ann.sh(line), "newer")
	}

	ann.must(os.Remove(link))
	install(filepath.Join(elsewhere, "memo"), "echo moved")
	for _, line := range append(local, byName...) {
		ann.has(ann.sh("PATH="+elsewhere+"; "+line), "moved")
		ann.none(ann.sh(line))
	}

	install(filepath.Join(elsewhere, "memo"), "echo no version is installed >&2; exit 126") // a version manager's shim
	for _, line := range append(local, byName...) {
		ann.none(ann.sh("PATH=" + elsewhere + "; " + line))
	}
	ann.none(ann.sh("sh -eu .git/hooks/post-commit"))
}
