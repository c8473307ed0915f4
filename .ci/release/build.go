package main

import (
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A build is memo compiled for one target, and what is shipped with it.
type build struct {
	target
	source  string // a clean clone
	module  string
	version string    // without the "v"
	time    time.Time // of the commit
	binary  []byte
	readme  []byte
	notices []byte
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return out, nil
}

// cloneHead keeps edits and stray files out of a release.
func cloneHead(source string) error {
	status, err := output(exec.Command("git", "status", "--porcelain"))
	if err != nil {
		return err
	}
	if len(status) > 0 {
		fmt.Fprintln(os.Stderr, "uncommitted changes are left out")
	}
	top, err := output(exec.Command("git", "rev-parse", "--show-toplevel"))
	if err != nil {
		return err
	}
	_, err = output(exec.Command("git", "-c", "advice.detachedHead=false", "clone", "--quiet", "--config", "core.autocrlf=false", strings.TrimSpace(string(top)), source))
	return err
}

// goTool overrides the settings of this machine that would change the binary.
func (b *build) goTool(verb string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", append([]string{verb, "-trimpath", "-buildvcs=true", "-tags=" + b.tags}, args...)...)
	cmd.Dir = b.source
	cmd.Env = append(os.Environ(),
		"GOOS="+b.os, "GOARCH="+b.arch, "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOWORK=off",
		"CGO_ENABLED=1", "CC="+b.compiler, "CGO_CFLAGS=-O2", "CGO_CPPFLAGS=", "CGO_LDFLAGS=",
		"MACOSX_DEPLOYMENT_TARGET=12.0", // the oldest that Go runs on
	)
	return output(cmd)
}

func compile(t target, source, path string) (*build, error) {
	b := &build{target: t, source: source}
	var err error
	if b.notices, err = b.gatherNotices(); err != nil {
		return nil, err
	}
	if b.readme, err = os.ReadFile(filepath.Join(source, "README.md")); err != nil {
		return nil, err
	}
	if _, err = b.goTool("build", "-ldflags=-s -w "+t.ldflags, "-o", path, "./cmd/memo"); err != nil {
		return nil, err
	}
	if b.binary, err = os.ReadFile(path); err != nil {
		return nil, err
	}
	if err := b.readStamp(path); err != nil {
		return nil, err
	}
	return b, b.checkPluginVersion()
}

// readStamp takes the version from the binary, so that names and `memo --version` agree.
func (b *build) readStamp(path string) error {
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return err
	}
	b.module, b.version = info.Main.Path, strings.TrimPrefix(info.Main.Version, "v")
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			b.time, err = time.Parse(time.RFC3339, setting.Value)
			return err
		}
	}
	return errors.New("the binary does not name its commit")
}

// checkPluginVersion matters because Claude Code updates a plugin only when that changes.
func (b *build) checkPluginVersion() error {
	const path = "harness/plugin/.claude-plugin/plugin.json"
	if prerelease := strings.Contains(b.version, "-"); prerelease {
		return nil
	}
	content, err := os.ReadFile(filepath.Join(b.source, path))
	if err != nil {
		return err
	}
	var manifest struct{ Version string }
	if err := json.Unmarshal(content, &manifest); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if manifest.Version != b.version {
		return fmt.Errorf("%s has version %s: set it to %s, commit, and move the tag", path, manifest.Version, b.version)
	}
	return nil
}
