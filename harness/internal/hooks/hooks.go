// Package hooks answers the events that Claude Code and Codex send to `memo hook`.
//
// A hook never fails and never makes the agent wait long: what goes wrong is
// logged, and standard output carries the harness's protocol or nothing.
package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/memo/memo/harness/internal/errlog"
	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/internal/home"
)

// Options say which hook runs.
type Options struct {
	Event   string // the harness's own name for it
	Harness string // "claude" or "codex"; if empty, the payload tells
	Plugin  bool   // it gives way to the hooks that init wired
	Version string
	Getenv  func(string) string
}

// A handler answers one event. What it has put in the reply is sent even if it
// then fails.
type handler struct {
	run   func(*call, context.Context) error
	limit time.Duration // well inside the timeout that the harness is given
}

func handlerFor(event string) (handler, bool) {
	const quick = 3 * time.Second
	h, ok := map[string]handler{
		"SessionStart":       {(*call).sessionStart, 8 * time.Second},
		"UserPromptSubmit":   {(*call).userPromptSubmit, quick},
		"PreToolUse":         {(*call).preToolUse, quick},
		"PostToolUse":        {(*call).postToolUse, quick},
		"PostToolUseFailure": {(*call).postToolUseFailure, quick},
		"Stop":               {(*call).stop, quick},
		"PreCompact":         {(*call).flush, quick},
		"SessionEnd":         {(*call).sessionEnd, quick},
	}[event]
	return h, ok
}

// Run reads an event's payload from in and writes the reply, if any, to out. It
// leaves work that outlasts the event's limit behind, so the process must then exit.
func Run(ctx context.Context, options Options, in io.Reader, out io.Writer) {
	dir, err := home.Dir(options.Getenv)
	if err != nil {
		return
	}
	h, known := handlerFor(options.Event)
	if !known {
		errlog.Add(dir, options.Event, errors.New("memo has no such hook; run `memo init` to refresh the wiring"))
		return
	}
	ctx, cancel := context.WithTimeout(ctx, h.limit)
	defer cancel()
	c, done := &call{Options: options, home: dir}, make(chan error, 1)
	go func() { done <- c.answer(ctx, h, in) }()
	select {
	case err = <-done:
		err = errors.Join(err, c.reply.write(out, c.Event))
	case <-ctx.Done():
		err = fmt.Errorf("gave up after %v: %w", h.limit, ctx.Err())
	}
	errlog.Add(dir, options.Event, err)
}

func (c *call) answer(ctx context.Context, h handler, in io.Reader) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.reply, err = reply{}, fmt.Errorf("panic: %v", cause)
		}
	}()
	limited := &io.LimitedReader{R: in, N: maxPayload}
	unread := json.NewDecoder(limited).Decode(&c.payload)
	if unread != nil && limited.N == 0 {
		_, _ = io.Copy(io.Discard, in) // or the harness's write would fail
		return fmt.Errorf("the event was left alone, since its payload is over %d MiB", maxPayload>>20)
	}
	if err := c.locate(); err != nil || c.clone == nil {
		return err
	}
	switch {
	case c.Plugin && wire.HasClaudeHook(c.clone.Root, c.clone.CommonDir, c.Event):
		return nil
	case unread != nil:
		return fmt.Errorf("stdin is not the event's JSON: %w", unread)
	case c.Session == "":
		return errors.New("the payload has no session_id")
	}
	if on, err := c.prepare(); !on {
		return err
	}
	return errors.Join(h.run(c, ctx), c.count(ctx))
}
