package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
)

// A listed package is one that `go list` describes.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	DepOnly         bool
	Module          *struct{ Dir string }
}

// list returns a module's packages and tests, each after what it imports. A
// module that is not a folder is fetched as the dependency of an empty one.
func list(module string) []listed {
	dir, pattern, env := module, "./...", append(os.Environ(), "CGO_ENABLED=0")
	if path, version, fetch := strings.Cut(module, "@"); fetch {
		dir = must.Get(os.MkdirTemp("", "gograph"))
		defer os.RemoveAll(dir)
		pattern, env = path+"/...", append(env, "GOFLAGS=-mod=mod", "GOWORK=off")
		must.Do(os.WriteFile(filepath.Join(dir, "go.mod"), fmt.Appendf(nil, "module scratch\ngo 1.26\nrequire %s %s\n", path, version), 0o600))
	}
	cmd := exec.Command("go", "list", "-e", "-deps", "-test", "-json=ImportPath,Dir,GoFiles,ImportMap,DepOnly,Module", pattern)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, os.Stderr
	isGeneratedMain := func(p listed) bool { return strings.HasSuffix(p.ImportPath, ".test") }
	packages := slices.DeleteFunc(must.Lines[listed](string(must.Get(cmd.Output()))), isGeneratedMain)
	must.Hold(len(packages) > 0, "%s has no packages", module)
	return packages
}
