// Package postgres runs a throwaway PostgreSQL, with the script that CI uses.
package postgres

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/memo/memo/bench/internal/process"
)

// A Cluster is a running server and its folder.
type Cluster struct {
	URL         string
	script, dir string
}

// Start takes the path of the repo's root.
func Start(root string) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "memo-postgres")
	if err != nil {
		return nil, err
	}
	return StartIn(root, dir)
}

// StartIn is Start in an empty folder, which the user nobody must be able to reach.
func StartIn(root, dir string) (c *Cluster, err error) {
	c = &Cluster{script: filepath.Join(root, ".ci", "postgres"), dir: dir}
	if c.URL, err = c.do("start"); err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) do(verb string, args ...string) (string, error) {
	return process.Output(exec.Command(c.script, append([]string{verb, c.dir}, args...)...))
}

// Crash stops the server with no checkpoint, calls meanwhile, and starts it again on the
// same port.
func (c *Cluster) Crash(meanwhile func() error) error {
	u, err := url.Parse(c.URL)
	if err == nil {
		_, err = c.do("crash")
	}
	if err == nil {
		err = meanwhile()
	}
	if err == nil { // meanwhile may have brought back the old one, whose process may not be reaped yet
		err = os.RemoveAll(filepath.Join(c.dir, "data", "postmaster.pid"))
	}
	if err == nil {
		_, err = c.do("start", u.Port())
	}
	return err
}

// Remove stops the server, and deletes its data.
func (c *Cluster) Remove() {
	_, _ = c.do("stop") // it may not be running
	_ = os.RemoveAll(c.dir)
}
