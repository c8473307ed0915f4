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
	"os"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/errlog"
	"github.com/memo/memo/internal/home"
)

// Options say which hook runs.
type Options struct {
	Event   string // the harness's own name for it
	Harness string // "claude" or "codex"; if empty, the payload tells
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
	switch event {
	case "SessionStart":
		return handler{(*call).sessionStart, 5 * time.Second}, true
	case "UserPromptSubmit":
		return handler{(*call).userPromptSubmit, 2 * time.Second}, true
	case "PostToolUse":
		return handler{(*call).postToolUse, 2 * time.Second}, true
	}
	return handler{}, false
}

// A call is one run of a hook, in a clone that has joined.
type call struct {
	Options
	payload
	home  string
	clone *client.Clone
	// strayed is set when the agent has moved out of the clone.
	strayed bool
	reply   reply
}

// Run reads an event's payload from in and writes the reply, if any, to out. It
// leaves work that outlasts the event's limit behind, so the process must then exit.
func Run(ctx context.Context, options Options, in io.Reader, out io.Writer) {
	dir, err := home.Dir(options.Getenv)
	if err != nil {
		return
	}
	c := &call{Options: options, home: dir}
	h, known := handlerFor(c.Event)
	if !known {
		c.log(errors.New("memo has no such hook; run `memo init` to refresh the wiring"))
		return
	}
	ctx, cancel := context.WithTimeout(ctx, h.limit)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- c.answer(ctx, h, in) }()
	select {
	case err := <-done:
		c.log(errors.Join(err, c.reply.write(out, c.Event)))
	case <-ctx.Done():
		errlog.Add(dir, options.Event, fmt.Errorf("gave up after %v: %w", h.limit, ctx.Err()))
	}
}

func (c *call) answer(ctx context.Context, h handler, in io.Reader) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.reply, err = reply{}, fmt.Errorf("panic: %v", cause)
		}
	}()
	unread := json.NewDecoder(io.LimitReader(in, maxPayload)).Decode(&c.payload)
	if err := c.locate(); err != nil || c.clone == nil {
		return err
	}
	switch {
	case unread != nil:
		return fmt.Errorf("stdin is not the event's JSON: %w", unread)
	case c.Session == "":
		return errors.New("the payload has no session_id")
	}
	if c.Harness == "" {
		c.Harness = c.likelyHarness()
	}
	return h.run(c, ctx)
}

// locate finds the joined clone that the agent is in, or else the one that the
// harness was started in.
func (c *call) locate() error {
	if _, err := os.Stat(c.Cwd); err != nil {
		c.Cwd = "."
	}
	for i, dir := range []string{c.Cwd, c.Getenv("CLAUDE_PROJECT_DIR")} {
		if dir == "" {
			break
		}
		clone, err := client.Locate(client.Options{Dir: dir, Getenv: c.Getenv})
		switch {
		case errors.Is(err, client.ErrNotRepo):
		case err != nil:
			return err
		case clone.Joined:
			c.clone, c.strayed = clone, i > 0
			return nil
		}
	}
	return nil
}

func (c *call) log(err error) { errlog.Add(c.home, c.Event, err) }
