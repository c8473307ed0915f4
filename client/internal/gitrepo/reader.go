package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// idleTime is how long an unused reader lives on. It keeps old packs open,
// which a server that runs for days must not do.
const idleTime = 5 * time.Second

// objectReader reads objects with go-git or one git cat-file, each set up on
// demand.
type objectReader struct {
	repo *Repo
	turn chan struct{} // a lock that a context can give up on; guards the rest

	goGit   goGitStore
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
	o.postponeRelease()
	if kind != "blob" { // git streams blobs with less time and memory
		if content, ok := o.goGit.read(o.repo, kind, id); ok {
			return content, nil
		}
	}
	return o.askGit(ctx, kind, id, limit)
}

func (o *objectReader) askGit(ctx context.Context, kind, id string, limit int64) (content []byte, err error) {
	if o.unfetched[id] && time.Since(o.unfetchedAt) < idleTime {
		return nil, missingObject(kind, id)
	}
	if o.process == nil {
		if o.process, err = startCatFile(o.repo); err != nil {
			return nil, failure(ctx, "cat-file", err, "")
		}
	}

	process := o.process
	stopWatching := context.AfterFunc(ctx, process.kill)
	content, err = process.read(kind, id, limit)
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

func (o *objectReader) postponeRelease() {
	if o.idle == nil {
		o.idle = time.AfterFunc(idleTime, o.release)
	} else {
		o.idle.Reset(idleTime)
	}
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

// release ends git and closes all packs, until the next read.
func (o *objectReader) release() {
	o.turn <- struct{}{}
	defer func() { <-o.turn }()
	if o.idle != nil {
		o.idle.Stop()
	}
	if o.process != nil {
		o.process.stop()
	}
	o.goGit.close()
	o.process, o.unfetched, o.unfetchedAt = nil, nil, time.Time{}
}

func missingObject(kind, id string) error {
	return fmt.Errorf("%s %s %w in this clone", kind, id, ErrMissing)
}

func tooLarge(what string, limit int64) error {
	return fmt.Errorf("%s is %w: over %d bytes", what, ErrTooLarge, limit)
}
