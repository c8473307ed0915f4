package main

import (
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// launcher is a shell script, named so that Windows can run the binary that
// replaces it there.
const launcher = "bin/memo.exe"

// A manifest is a package.json.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	Repository  string            `json:"repository"`
	Bin         map[string]string `json:"bin,omitempty"`
	Scripts     map[string]string `json:"scripts,omitempty"`
	OS          []string          `json:"os,omitempty"`
	CPU         []string          `json:"cpu,omitempty"`
	Optional    map[string]string `json:"optionalDependencies,omitempty"`
	Unplugged   bool              `json:"preferUnplugged"` // Yarn would leave it in a zip
}

// node spells the target as Node does.
func (t target) node() (platform, cpu string) {
	return strings.Replace(t.os, "windows", "win32", 1), strings.Replace(t.arch, "amd64", "x64", 1)
}

// packageName is in the scope of the module's owner, since "memo" is taken.
func (b *build) packageName() string { return "@" + path.Base(path.Dir(b.module)) + "/memo" }

func (b *build) packageFor(t target) string {
	platform, cpu := t.node()
	return b.packageName() + "-" + platform + "-" + cpu
}

func (b *build) writePackages(out string) error {
	return errors.Join(b.writeMainPackage(out), b.writePlatformPackage(out))
}

func (b *build) writeMainPackage(out string) error {
	script, err := os.ReadFile(filepath.Join(b.source, ".ci/release/npm/launcher.sh"))
	if err != nil {
		return err
	}
	m := manifest{
		Name: b.packageName(), Description: "Shared memory for agent fleets that knows when it is wrong",
		Bin: map[string]string{"memo": launcher}, Optional: map[string]string{},
	}
	for _, t := range targets() {
		m.Optional[b.packageFor(t)] = b.version
	}
	return b.writePackage(out, m, file{launcher, 0o755, script}, file{"README.md", 0o644, b.readme})
}

func (b *build) writePlatformPackage(out string) error {
	platform, cpu := b.node()
	m := manifest{
		Name: b.packageFor(b.target), Description: "The binary of " + b.packageName() + " for " + b.String(),
		OS: []string{platform}, CPU: []string{cpu},
	}
	binary := file{"bin/" + b.program(), 0o755, b.binary}
	files := []file{binary, {noticesFile, 0o644, b.notices}}
	if b.os == "windows" {
		script, err := os.ReadFile(filepath.Join(b.source, ".ci/release/npm/replace-launcher.mjs"))
		if err != nil {
			return err
		}
		files = append(files, file{"replace-launcher.mjs", 0o644, script})
		m.Scripts = map[string]string{"preinstall": "node replace-launcher.mjs"}
		m.Bin = map[string]string{"memo": binary.name} // where scripts are off, it is installed by itself
	}
	return b.writePackage(out, m, files...)
}

// writePackage names the tarball as `npm pack` would.
func (b *build) writePackage(out string, m manifest, files ...file) error {
	m.Version, m.Repository, m.Unplugged = b.version, "git+https://"+b.module+".git", true
	content, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	name := strings.NewReplacer("@", "", "/", "-").Replace(m.Name) + "-" + m.Version + ".tgz"
	return writeTar(filepath.Join(out, name), "package", b.time, append([]file{{"package.json", 0o644, append(content, '\n')}}, files...))
}
