package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/calls"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/tools"
	"github.com/memo/memo/usage"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

const (
	// startReserve is room for the lines after the lens, and for the JSON around it all.
	startReserve = 1000
	maxRestored  = 3000
)

func (h *handler) start(ctx context.Context) error {
	contextErr := h.beginContext()
	session := usage.Session{ID: h.event.Session, Model: h.event.Model, Transcript: h.event.Transcript, Harness: h.event.Harness}
	errs := []error{contextErr, meter.PruneIfDue(h.Clone.Home()), meter.Ledgers(h.Clone.Home()).Record(session)}
	calls.In(h.Clone.Home()).Sweep()
	journal.SweepAll(h.Clone.Home())
	if h.event.Cleared {
		errs = append(errs, journal.Follows(h.Clone.StateDir, h.event.Session))
	}
	if h.serves(settings.Lens) {
		errs = append(errs, h.greet(ctx))
	}
	return errors.Join(append(errs, h.beginCapture(ctx))...)
}

// beginContext forgets what the agent was served, if a clear or a compaction has taken that from it.
func (h *handler) beginContext() (err error) {
	emptied := h.event.Compacted || h.event.Cleared
	h.Clone.StartSession(h.event.Session, h.event.Model, emptied)
	if !emptied {
		return nil
	}
	h.tally.Injected += tools.FixedTokens() // the server counts them only for its first context
	for _, s := range journal.Everywhere(h.Clone.Home(), h.event.Session) {
		err = errors.Join(err, s.Reset(openedFiles))
	}
	return err
}

// greet gives the model its lens, and the user one line.
func (h *handler) greet(ctx context.Context) error {
	waitForDead := deadReferences(ctx, h.Clone, h.Getenv)
	var restored string
	var restoreErr error
	if h.event.Compacted {
		restored, restoreErr = h.restore(ctx)
	}
	var notices []string
	request := client.LensRequest{MaxBytes: h.event.MaxText - startReserve - len(restored)}
	packed, profile, err := h.lens(ctx, request, func(text string) { notices = append(notices, text) })
	h.addContext(packed.Text)
	dead, deadErr := waitForDead()
	h.addContext(dead)
	// What changes from one start to the next comes last, for the prompt cache.
	for line := range strings.SplitSeq(restored, "\n") {
		if !strings.Contains(h.reply.Context+"\n", line+"\n") {
			h.addContext(line)
		}
	}
	connection := "connected"
	if err != nil {
		connection = "not connected: run `memo doctor`"
	} else {
		h.addContext(fmt.Sprintf("It is %s. memo's profile is %s.", time.Now().Format("Mon 2006-01-02 15:04 MST"), profile.Name))
		if len(notices) > 0 {
			connection, err = notices[0], errors.New(strings.Join(notices, "; "))
		}
	}
	version, _, _ := strings.Cut(h.Version, " ") // without the commit
	h.reply.Message = fmt.Sprintf("memo %s · %s · notes served: %d", version, connection, len(packed.Items))
	return errors.Join(restoreErr, deadErr, err)
}

// lens is empty if it fails.
func (h *handler) lens(ctx context.Context, request client.LensRequest, notice func(string)) (_ lens.Lens, profile lens.Profile, err error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout(h.event.Kind)*3/4) // leaves time to say that there is none
	defer cancel()
	memo, err := client.Open(ctx, client.Options{Dir: h.Clone.Root, Getenv: h.Getenv, Notice: notice, CarryOn: true, Hurry: true})
	if err != nil {
		return lens.Lens{}, profile, err
	}
	defer func() { _ = memo.Close() }()
	agent := memo.As(h.agent())
	packed, err := agent.Lens(ctx, request)
	if err != nil {
		return lens.Lens{}, profile, err
	}
	profile, err = agent.Profile()
	return *packed, profile, err
}

// restore tells the agent what a compaction may have made it forget, latest first.
func (h *handler) restore(ctx context.Context) (string, error) {
	work := journal.Sum(h.journal.Events())
	var changed, ran, wrote, read []string
	for _, e := range slices.Backward(work.Edits) {
		changed = append(changed, fmt.Sprintf("Changed %q", strings.TrimSuffix(e.Path+"#"+strings.Join(e.Changed, ", "), "#")))
	}
	for _, e := range slices.Backward(work.Commands) {
		ran = append(ran, e.Outcome())
	}
	for _, e := range slices.Backward(work.Reads) {
		read = append(read, fmt.Sprintf("Read %q", e.Path))
	}
	notes, err := h.Clone.Own(ctx, h.event.Session, nil)
	notes = slices.DeleteFunc(notes, func(r workspace.Reading) bool {
		return r.State != workspace.Verified && r.State != workspace.Pending
	})
	for i := range notes {
		wrote = append(wrote, lens.Entry(&notes[i], time.Now()))
	}
	text := ""
	for _, lines := range [][]string{changed, ran, wrote, read} {
		if room := min(maxRestored/3, maxRestored-len(text)); len(lines) > 0 && room > 100 {
			text += "\n" + firstLines(strings.Join(lines, "\n"), room)
		}
	}
	if text == "" {
		return "", err
	}
	return "## This session, before the compaction" + text, err
}
