package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/usage"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

const (
	// maxStart leaves room for the last line, and for the JSON around it all.
	maxStart    = 9000
	maxRestored = 3000
	// lensWait leaves the hook time to say that there is no lens.
	lensWait = 6 * time.Second
)

func (c *call) sessionStart(ctx context.Context) error {
	emptied := c.Source == "compact" || c.Source == "clear"
	c.clone.StartSession(c.Session, c.Model, emptied)
	errs := []error{meter.Record(c.home, usage.Session{ID: c.Session, Model: c.Model, Transcript: c.Transcript, Harness: c.Harness})}
	journal.Sweep(c.clone.StateDir)
	if emptied {
		errs = append(errs, c.journal.Reset(openedFiles))
	}
	if c.Source == "clear" {
		errs = append(errs, journal.Follows(c.clone.StateDir, c.Session))
	}
	if c.settings.On(settings.Lens) {
		errs = append(errs, c.greet(ctx))
	}
	return errors.Join(errs...)
}

// greet gives the model its lens, and the user one line.
func (c *call) greet(ctx context.Context) error {
	var restored string
	var restoreErr error
	if c.Source == "compact" {
		restored, restoreErr = c.restore(ctx)
	}
	var notices []string
	served, profile, err := c.serveLens(ctx, maxStart-len(restored), func(text string) { notices = append(notices, text) })
	// What changes from one start to the next comes last, for the prompt cache.
	for line := range strings.SplitSeq(restored, "\n") {
		if !strings.Contains(c.reply.context+"\n", line+"\n") {
			c.tell(line)
		}
	}
	connection := "connected"
	if err != nil {
		connection = "not connected: run `memo doctor`"
	} else {
		c.tell(fmt.Sprintf("It is %s. memo's profile is %s: lenses of up to %d tokens.", time.Now().Format("Mon 2006-01-02 15:04 MST"), profile.Name, profile.Total))
		if len(notices) > 0 {
			connection, err = notices[0], errors.New(strings.Join(notices, "; "))
		}
	}
	version, _, _ := strings.Cut(c.Version, " ") // without the commit
	c.reply.message = fmt.Sprintf("memo %s · %s · notes served: %d", version, connection, served)
	return errors.Join(restoreErr, err)
}

func (c *call) serveLens(ctx context.Context, maxBytes int, notice func(string)) (served int, profile lens.Profile, err error) {
	ctx, cancel := context.WithTimeout(ctx, lensWait)
	defer cancel()
	memo, err := client.Open(ctx, client.Options{Dir: c.clone.Root, Getenv: c.Getenv, Notice: notice, CarryOn: true})
	if err != nil {
		return 0, profile, err
	}
	defer func() { _ = memo.Close() }()
	agent := memo.As(c.agent())
	packed, err := agent.Lens(ctx, client.LensRequest{MaxBytes: maxBytes})
	if err != nil {
		return 0, profile, err
	}
	c.tell(packed.Text)
	profile, err = agent.Profile()
	return len(packed.Items), profile, err
}

// restore tells the agent what a compaction may have made it forget, latest first.
func (c *call) restore(ctx context.Context) (string, error) {
	work := journal.Sum(c.journal.Events())
	var changed, ran, read []string
	for _, e := range slices.Backward(work.Edits) {
		changed = append(changed, fmt.Sprintf("Changed %q", strings.TrimSuffix(e.Path+"#"+strings.Join(e.Changed, ", "), "#")))
	}
	for _, e := range slices.Backward(work.Commands) {
		ran = append(ran, e.Outcome())
	}
	for _, e := range slices.Backward(work.Reads) {
		read = append(read, fmt.Sprintf("Read %q", e.Path))
	}
	notes, err := c.clone.Own(ctx, c.Session, nil)
	notes = slices.DeleteFunc(notes, func(r workspace.Reading) bool {
		return r.State != workspace.Verified && r.State != workspace.Pending
	})
	text := ""
	for _, part := range []string{strings.Join(changed, "\n"), strings.Join(ran, "\n"), entries(notes), strings.Join(read, "\n")} {
		if room := min(maxRestored/3, maxRestored-len(text)); part != "" && room > 100 {
			text += "\n" + firstLines(part, room)
		}
	}
	if text == "" {
		return "", err
	}
	return "## This session, before the compaction" + text, err
}
