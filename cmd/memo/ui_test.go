package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestPortalInChromium(t *testing.T) {
	bench, benchErr := filepath.Abs(filepath.Join("..", "..", "bench"))
	node, nodeErr := exec.LookPath("node")
	chromium, chromiumErr := exec.LookPath("chromium")
	_, packagesErr := os.Stat(filepath.Join(bench, "node_modules", "playwright-core"))
	if err := errors.Join(benchErr, nodeErr, chromiumErr, packagesErr); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skipf("this needs Chromium, Node.js and `npm install` in bench: %v", err)
	}
	t.Parallel()
	// Chromium's socket must have a short path, which a script's own folder lacks.
	path, temp := searchPath(t), os.TempDir()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "browser"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "PATH="+path, "TMPDIR="+temp, "GIT_CONFIG_NOSYSTEM=1",
				"NODE="+node, "CHROMIUM="+chromium, "BROWSE="+filepath.Join(bench, "portal", "browser.mjs"))
			env.Defer(func() { awaitWorkers(env.WorkDir) })
			return become(env.Setenv, env.WorkDir, "Ann")
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"repo": scriptRepo, "commit": scriptCommit, "replace": scriptReplace},
	})
}
