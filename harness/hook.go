package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/errlog"
	"github.com/memo/memo/harness/internal/hooks"
	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/textfile"
)

// maxPayload bounds memory, since decoding takes several times a payload's size.
const maxPayload = 16 << 20

// HookOptions say which hook runs.
type HookOptions struct {
	Event   string // the harness's own name for it
	Harness string // that it was wired for; if empty, the payload tells
	// A hook of the plugin, or of a committed file, gives way to the same one wired nearer.
	Plugin, Committed bool
	Version           string
	Getenv            func(string) string
}

// Hook reads an event's payload from in and writes the reply, if any, to out. It
// never fails: what goes wrong is logged. It abandons work that outlasts the event's
// limit, so the process must then exit.
func Hook(ctx context.Context, options HookOptions, in io.Reader, out io.Writer) {
	dir := string(home.Find(options.Getenv))
	hook, known := dialect.Lookup(cmp.Or(options.Harness, dialect.Claude().Name)).Hook(options.Event)
	if !known {
		errlog.Add(dir, options.Event, problem.New("memo has no such hook", "run `memo init` to refresh the wiring"))
		return
	}
	limit := hooks.Timeout(hook.Kind)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("gave up after %v: %w", limit, context.DeadlineExceeded))
	defer cancel()
	reply, err := background.Bounded(ctx, func() ([]byte, error) { return answer(ctx, options, in) })
	if len(reply) > 0 {
		_, writeErr := out.Write(reply)
		err = errors.Join(err, writeErr)
	}
	errlog.Add(dir, options.Event, err)
}

func answer(ctx context.Context, options HookOptions, in io.Reader) ([]byte, error) {
	var payload json.RawMessage
	limited := &io.LimitedReader{R: in, N: maxPayload}
	readErr := json.NewDecoder(textfile.NewReader(limited)).Decode(&payload) // a harness may leave stdin open
	if readErr != nil && limited.N == 0 {
		_, _ = io.Copy(io.Discard, in) // or the harness's write would fail
		return nil, fmt.Errorf("the event was left alone, since its payload is over %d MiB", maxPayload>>20)
	}
	d := dialect.Detect(options.Harness, payload, options.Getenv)
	hook, known := d.Hook(options.Event)
	if !known {
		return nil, nil // it is one of Claude Code's, started by a harness that makes no use of it
	}
	event, decodeErr := d.Decode(hook, payload, options.Getenv)
	if _, err := os.Stat(event.Cwd); err != nil {
		event.Cwd = "."
	}

	// Outside a clone that has joined, not even bad input is logged.
	clone, err := joinedClone(event.Cwd, options.Getenv)
	outside := clone == nil && err == nil && event.ProjectDir != ""
	if outside {
		clone, err = joinedClone(event.ProjectDir, options.Getenv)
	}
	if clone == nil || givesWay(options, event, clone) {
		return nil, err
	}
	if err := cmp.Or(readErr, decodeErr); err != nil {
		return nil, fmt.Errorf("stdin is not the event's JSON: %w", err)
	}

	reply, err := hooks.Handle(ctx, hooks.Options{Clone: clone, Outside: outside, Version: options.Version, Getenv: options.Getenv}, event)
	encoded, encodeErr := d.Encode(event, reply)
	return encoded, errors.Join(err, encodeErr)
}

func givesWay(options HookOptions, event dialect.Event, clone *client.Clone) bool {
	return wire.Run{
		Harness: event.Harness, WiredFor: cmp.Or(options.Harness, dialect.Claude().Name), Event: options.Event,
		Committed: options.Committed, Plugin: options.Plugin,
		Root: clone.Root, CommonDir: clone.CommonDir, ProjectDir: event.ProjectDir,
	}.GivesWay()
}
