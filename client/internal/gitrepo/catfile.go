package gitrepo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const (
	// idleTime is how long an unused git lives on. It keeps old packs open,
	// which a server that runs for days must not do.
	idleTime = 5 * time.Second
	// maxSkipped is the most unwanted bytes that are cheaper to read than a
	// new git is to start.
	maxSkipped = 256 << 10
	pipeSize   = 64 << 10
)

// objectReader reads objects through one git cat-file, started on demand.
type objectReader struct {
	repo *Repo
	turn chan struct{} // a lock that a context can give up on; guards the rest

	process *catFile
	idle    *time.Timer

	// Asking for an object that a partial clone lacks makes some versions of
	// git exit, so those of HEAD are listed once and not asked for.
	unfetched   map[string]bool
	unfetchedAt time.Time
}

func newObjectReader(r *Repo) *objectReader {
	return &objectReader{repo: r, turn: make(chan struct{}, 1)}
}

// read returns the content of the object with this full id and kind.
func (o *objectReader) read(ctx context.Context, kind, id string, limit int64) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !o.repo.isID(id) {
		return nil, fmt.Errorf("%s %q %w: that is not a full object id", kind, id, ErrMissing)
	}
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if o.unfetched[id] && time.Since(o.unfetchedAt) < idleTime {
		return nil, missingObject(kind, id)
	}
	if err := o.ensureRunning(ctx); err != nil {
		return nil, err
	}

	process := o.process
	stopWatching := context.AfterFunc(ctx, process.kill)
	content, err := process.read(kind, id, limit)
	if killed := !stopWatching(); !killed && !process.outOfStep {
		return content, err
	}
	o.process = nil
	stderr := process.stop()
	if errors.Is(err, ErrTooLarge) {
		return nil, err
	}
	if err = failure(ctx, "cat-file", err, stderr); errors.Is(err, ErrMissing) {
		o.listUnfetched(ctx)
		return nil, missingObject(kind, id)
	}
	return nil, err
}

func (o *objectReader) ensureRunning(ctx context.Context) (err error) {
	if o.process == nil {
		if o.process, err = startCatFile(o.repo); err != nil {
			return failure(ctx, "cat-file", err, "")
		}
	}
	if o.idle == nil {
		o.idle = time.AfterFunc(idleTime, o.release)
	} else {
		o.idle.Reset(idleTime)
	}
	return nil
}

func (o *objectReader) listUnfetched(ctx context.Context) {
	if time.Since(o.unfetchedAt) < idleTime {
		return
	}
	// The list only saves time, so a failure leaves it empty.
	out, _ := o.repo.git(ctx, "rev-list", "--objects", "--no-walk", "--missing=print", "--quiet", "HEAD", "--")
	o.unfetched, o.unfetchedAt = map[string]bool{}, time.Now()
	for line := range strings.Lines(out) {
		if id, ok := strings.CutPrefix(trimLine(line), "?"); ok {
			o.unfetched[id] = true
		}
	}
}

// release ends git. A later read starts another.
func (o *objectReader) release() {
	o.turn <- struct{}{}
	defer func() { <-o.turn }()
	if o.idle != nil {
		o.idle.Stop()
	}
	if o.process != nil {
		o.process.stop()
	}
	o.process, o.unfetched, o.unfetchedAt = nil, nil, time.Time{}
}

func missingObject(kind, id string) error {
	return fmt.Errorf("%s %s %w in this clone", kind, id, ErrMissing)
}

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

func tooLarge(what string, limit int64) error {
	return fmt.Errorf("%s is %w: over %d bytes", what, ErrTooLarge, limit)
}
