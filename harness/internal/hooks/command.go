package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/compress"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/internal/recall"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/shellline"
	"github.com/memo/memo/harness/internal/tooluse"
	"github.com/memo/memo/usage"
)

const notesForError = 2

// afterCommand handles a command that the harness does not call a failure.
func (c *call) afterCommand(use tooluse.Use) error {
	var outcome tooluse.Outcome
	described := c.Harness == usage.Claude && json.Unmarshal(c.Response, &outcome) == nil && outcome.Stdout != nil
	finished := described && !use.Background && !outcome.HidesStatus()
	errs := []error{c.recordCommand(use.Command, finished)}
	var e journal.Event
	if finished && !shellline.HidesStatus(use.Command) {
		e.Status = new(0)
	}
	if finished && !outcome.IsImage && c.settings.On(settings.Compress) {
		var err error
		e.Output, err = c.shorten(use.Command, &outcome)
		errs = append(errs, err)
	}
	return errors.Join(append(errs, c.noteCommand(use.Command, e))...)
}

func (c *call) recordCommand(line string, passed bool) error {
	switch {
	case line == "" || c.strayed || !c.settings.On(settings.Record):
		return nil
	case passed:
		return c.clone.RecordCommand(line)
	}
	return c.clone.RecordFailure(line)
}

func (c *call) noteCommand(line string, e journal.Event) error {
	work := shellline.Parse(line).Work()
	if work == "" || len(work) > shellline.MaxWork || strings.Contains(work, "\n") || c.strayed {
		return nil
	}
	e.Kind, e.Command = journal.Command, work
	return c.note(e)
}

// shorten replaces the output that the model gets, and returns the original's id.
func (c *call) shorten(command string, outcome *tooluse.Outcome) (string, error) {
	output, shown, room := *outcome.Stdout, meter.ShownOfSuccess, meter.ShownOfSuccess
	if outcome.Saved != "" {
		// The model would get a short preview of the start. The gist of it all is
		// worth a little more than that.
		saved, err := readSaved(outcome.Saved)
		if saved == "" {
			return "", err
		}
		output, shown, room = saved, meter.ShownOfOverrun, 2*meter.ShownOfOverrun
	}
	id := recall.NewID()
	short, ok := compress.Shorten(command, output, id)
	if !ok || len(short) > room {
		return "", nil
	}
	if err := recall.In(c.home).Put(id, output); err != nil {
		return "", err
	}
	c.reply.output = &bashOutput{Stdout: short, Stderr: outcome.Stderr}
	c.tally = meter.Shortened(output, shown, short)
	return id, nil
}

func readSaved(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > compress.MaxBytes {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

func (c *call) postToolUseFailure(ctx context.Context) error {
	use := tooluse.Parse(c.Tool, c.Input)
	status, ran := tooluse.ExitStatus(c.Failure)
	err := c.recordCommand(use.Command, false)
	if use.Command == "" || !ran || c.Interrupted {
		return err
	}
	err = errors.Join(err, c.noteCommand(use.Command, journal.Event{Status: &status}))
	if tag := tooluse.ErrorTag(c.Failure); tag != "" && c.settings.On(settings.Fixes) {
		cue := client.Cue{Fix: tag, Words: strings.Join(tooluse.Errors(c.Failure), "\n"), Limit: notesForError}
		err = errors.Join(err, c.remind(ctx, "What memo has on fixing this error before", cue))
	}
	return err
}
