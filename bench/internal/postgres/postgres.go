// Package postgres runs a throwaway PostgreSQL, with the script that CI uses.
package postgres

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
)

// A Cluster is a running server and its folder.
type Cluster struct {
	URL         string
	script, dir string
}

// Start takes the repo's root, and an empty folder that the user nobody can reach.
func Start(root, dir string) *Cluster {
	c := &Cluster{script: filepath.Join(root, ".ci", "postgres"), dir: dir}
	var err error
	if c.URL, err = c.do("start"); err != nil {
		c.Remove()
	}
	must.Do(err)
	return c
}

func (c *Cluster) do(verb string, args ...string) (string, error) {
	return process.Output(exec.Command(c.script, append([]string{verb, c.dir}, args...)...))
}

// Crash stops the server with no checkpoint, calls meanwhile, and starts it again on the
// same port.
func (c *Cluster) Crash(meanwhile func()) {
	must.Get(c.do("crash"))
	meanwhile()
	// Meanwhile may have restored an old pid file, whose process is not yet reaped.
	must.Do(os.RemoveAll(filepath.Join(c.dir, "data", "postmaster.pid")))
	must.Get(c.do("start", must.Get(url.Parse(c.URL)).Port()))
}

// Remove stops the server, and deletes its data.
func (c *Cluster) Remove() {
	_, _ = c.do("stop") // it may not be running
	_ = os.RemoveAll(c.dir)
}
