package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/errlog"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/usage"
)

const (
	maxPayload  = 1 << 20
	renderLimit = time.Second
	// besideLimit is generous, since some status lines start a Node program.
	besideLimit = 5 * time.Second
)

type statusPayload struct {
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Model      struct {
		ID string `json:"id"`
	} `json:"model"`
	Workspace struct {
		ProjectDir string `json:"project_dir"`
	} `json:"workspace"`
}

// StatusLine answers Claude Code's payload with the user's own status line and
// memo's, and brings the session's ledger up to date. It never fails or waits on
// the network. It leaves slow work behind, so the process must then exit.
func StatusLine(ctx context.Context, getenv func(string) string, in io.Reader) string {
	raw := within(renderLimit, nil, func() (raw json.RawMessage) {
		_ = json.NewDecoder(io.LimitReader(in, maxPayload)).Decode(&raw)
		return raw
	})
	var p statusPayload
	_ = json.Unmarshal(raw, &p) // what can be read of it is enough
	beside := make(chan string, 1)
	go func() { beside <- userLine(ctx, &p, raw, getenv) }()
	ours := within(renderLimit, "memo", func() string { return render(&p, getenv) })
	if theirs := <-beside; theirs != "" {
		return theirs + " | " + ours
	}
	return ours
}

// within returns fallback if do is late or panics.
func within[T any](limit time.Duration, fallback T, do func() T) T {
	done := make(chan T, 1)
	go func() {
		defer func() {
			if recover() != nil {
				done <- fallback
			}
		}()
		done <- do()
	}()
	select {
	case result := <-done:
		return result
	case <-time.After(limit):
		return fallback
	}
}

func userLine(ctx context.Context, p *statusPayload, raw []byte, getenv func(string) string) string {
	ctx, cancel := context.WithTimeout(ctx, besideLimit)
	defer cancel()
	cmd := wire.UserStatusLine(ctx, p.Workspace.ProjectDir, home.User(getenv), getenv)
	if cmd == nil {
		return ""
	}
	cmd.Stdin = bytes.NewReader(append(raw[:len(raw):len(raw)], '\n'))
	out, _ := cmd.Output() // what it printed counts, however it ended
	line := strings.TrimRight(string(out), " \t\r\n")
	if strings.Contains(line, "\x1b[") {
		line += "\x1b[0m"
	}
	return line
}

func render(p *statusPayload, getenv func(string) string) string {
	dir, err := home.Dir(getenv)
	if err != nil {
		return "memo: HOME is not set"
	}
	if p.Session != "" {
		session := usage.Session{ID: p.Session, Model: p.Model.ID, Transcript: p.Transcript, Harness: usage.Claude}
		errlog.Add(dir, "statusline", errors.Join(meter.PruneIfDue(dir), meter.Ledgers(dir).Update(session)))
	}
	start := cmp.Or(p.Workspace.ProjectDir, p.Cwd)
	if _, err := os.Stat(start); err != nil {
		start = "."
	}
	clone, err := client.Locate(client.Options{Dir: start, Getenv: getenv})
	switch {
	case errors.Is(err, client.ErrNotRepo), err == nil && !clone.Joined:
		return "memo: not set up here"
	case err != nil:
		errlog.Add(dir, "statusline", err)
		return "memo: run `memo doctor`"
	}
	errlog.Add(dir, "statusline", meter.RefreshIfDue(clone, getenv))
	return meter.Figures(clone)
}
