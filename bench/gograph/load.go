package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
func list(module string) (packages []listed, err error) {
	dir, pattern := module, "./..."
	if path, version, fetch := strings.Cut(module, "@"); fetch {
		if dir, err = os.MkdirTemp("", "gograph"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		pattern = path + "/..."
		if err := os.WriteFile(filepath.Join(dir, "go.mod"), fmt.Appendf(nil, "module scratch\ngo 1.26\nrequire %s %s\n", path, version), 0o600); err != nil {
			return nil, err
		}
	}
	args := []string{"list", "-e", "-deps", "-test", "-json=ImportPath,Dir,GoFiles,ImportMap,DepOnly,Module", pattern}
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if dir != module {
		cmd.Env = append(cmd.Env, "GOFLAGS=-mod=mod", "GOWORK=off")
	}
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	for stream := json.NewDecoder(bytes.NewReader(out)); stream.More(); {
		var p listed
		if err := stream.Decode(&p); err != nil {
			return nil, err
		}
		if !strings.HasSuffix(p.ImportPath, ".test") { // a generated main
			packages = append(packages, p)
		}
	}
	if len(packages) == 0 {
		return nil, errors.New("no packages")
	}
	return packages, nil
}
