package gitrepo

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

const (
	// maxSkipped is the most unwanted bytes that are cheaper to read than a
	// new git is to start.
	maxSkipped = 256 << 10
	pipeSize   = 64 << 10
)

// catFile is a running git cat-file --batch.
type catFile struct {
	cmd       *exec.Cmd
	requests  io.WriteCloser
	replies   *bufio.Reader
	pipe      io.Closer // under replies
	stderr    bytes.Buffer
	outOfStep bool // the last reply was not read to its end
}

func startCatFile(r *Repo) (_ *catFile, err error) {
	c := &catFile{cmd: r.command(context.Background(), "cat-file", "--batch")}
	c.cmd.Stderr = &c.stderr
	if c.requests, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.replies, c.pipe = bufio.NewReaderSize(stdout, pipeSize), stdout
	if err := c.cmd.Start(); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *catFile) read(kind, id string, limit int64) ([]byte, error) {
	c.outOfStep = true
	if _, err := io.WriteString(c.requests, id+"\n"); err != nil {
		return nil, err
	}
	header, err := c.replies.ReadString('\n')
	if err != nil {
		return nil, err
	}
	found, digits, _ := strings.Cut(strings.TrimPrefix(trimLine(header), id+" "), " ")
	if found == "missing" {
		c.outOfStep = false
		return nil, missingObject(kind, id)
	}
	size, err := strconv.ParseInt(digits, 10, 64)
	switch {
	case err != nil || size < 0:
		return nil, fmt.Errorf("unexpected reply %q", header)
	case found != kind:
		c.skip(size)
		return nil, missingObject(kind, id)
	case limit > 0 && size > limit:
		c.skip(size)
		return nil, tooLarge(kind+" "+id, limit)
	}
	content := make([]byte, size+1) // a newline ends the reply
	if _, err := io.ReadFull(c.replies, content); err != nil {
		return nil, err
	}
	c.outOfStep = false
	return content[:size], nil
}

func (c *catFile) skip(size int64) {
	if size <= maxSkipped {
		_, err := c.replies.Discard(int(size) + 1)
		c.outOfStep = err != nil
	}
}

// kill also closes the pipes, in case "git" is a wrapper whose child lives on.
func (c *catFile) kill() {
	_ = c.cmd.Process.Kill()
	_ = c.requests.Close()
	_ = c.pipe.Close()
}

// stop ends git and returns what it complained of.
func (c *catFile) stop() string {
	c.kill()
	_ = c.cmd.Wait()
	return c.stderr.String()
}
