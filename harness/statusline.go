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

	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/errlog"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/internal/home"
)

const (
	maxStatus   = 1 << 20
	renderLimit = time.Second
	// besideLimit is generous, since some status lines start a Node program.
	besideLimit = 5 * time.Second
)

// StatusLine answers Claude Code's payload with the user's own status line and
// memo's, and brings the session's ledger up to date. It never fails or waits on
// the network. It abandons slow work, so the process must then exit.
func StatusLine(ctx context.Context, getenv func(string) string, in io.Reader) string {
	raw := orElse(ctx, nil, func() (raw json.RawMessage) {
		_ = json.NewDecoder(io.LimitReader(in, maxStatus)).Decode(&raw)
		return raw
	})
	status := dialect.ClaudeStatus(raw)
	beside := make(chan string, 1)
	go func() { beside <- userLine(ctx, status.ProjectDir, raw, getenv) }()
	ours := orElse(ctx, "memo", func() string { return render(status, getenv) })
	if theirs := <-beside; theirs != "" {
		return theirs + " | " + ours
	}
	return ours
}

// orElse returns fallback if do is late or panics.
func orElse[T any](ctx context.Context, fallback T, do func() T) T {
	ctx, cancel := context.WithTimeout(ctx, renderLimit)
	defer cancel()
	result, err := background.Bounded(ctx, func() (T, error) { return do(), nil })
	if err != nil {
		return fallback
	}
	return result
}

func userLine(ctx context.Context, projectDir string, raw []byte, getenv func(string) string) string {
	ctx, cancel := context.WithTimeout(ctx, besideLimit)
	defer cancel()
	cmd := wire.UserStatusLine(ctx, projectDir, home.User(getenv), getenv)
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

func render(status dialect.Status, getenv func(string) string) string {
	dir, err := home.Dir(getenv)
	if err != nil {
		return "memo: HOME is not set"
	}
	if status.Session.ID != "" {
		errlog.Add(dir, "statusline", errors.Join(meter.PruneIfDue(dir), meter.Ledgers(dir).Update(status.Session)))
	}
	start := cmp.Or(status.ProjectDir, status.Cwd)
	if _, err := os.Stat(start); err != nil {
		start = "."
	}
	clone, err := joinedClone(start, getenv)
	if err != nil {
		errlog.Add(dir, "statusline", err)
		return "memo: run `memo doctor`"
	}
	if clone == nil {
		return "memo: not set up here"
	}
	errlog.Add(dir, "statusline", meter.RefreshIfDue(clone, getenv))
	return meter.Figures(clone)
}
