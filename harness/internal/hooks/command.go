package hooks

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/compress"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/internal/recall"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/shellline"
)

const notesForError = 2

func (h *handler) afterCommand(ctx context.Context) error {
	command, result := h.event.Call.Command, h.event.Result
	passed := result.Passed() && !h.event.Call.Background
	err := h.recordCommand(command, passed)
	var logged journal.Event
	switch {
	case result.Failed && result.ExitCode == nil:
		return err // it was interrupted, or never started
	case result.Failed:
		logged.Status = result.ExitCode
		return errors.Join(err, h.logCommand(command, logged), h.remindOfFixes(ctx))
	case passed && !shellline.HidesStatus(command):
		logged.Status = result.ExitCode
	}
	if passed && result.Shown > 0 && h.settings.On(settings.Compress) {
		var shortenErr error
		logged.Output, shortenErr = h.shorten(command, result)
		err = errors.Join(err, shortenErr)
	}
	return errors.Join(err, h.logCommand(command, logged))
}

// recordCommand keeps what ran: evidence is checked against.
func (h *handler) recordCommand(command string, passed bool) error {
	switch {
	case h.Outside || !h.settings.On(settings.Record):
		return nil
	case passed:
		return h.Clone.RecordCommand(command)
	}
	return h.Clone.RecordFailure(command)
}

func (h *handler) logCommand(command string, e journal.Event) error {
	work := shellline.Parse(command).Work()
	if work == "" || len(work) > shellline.MaxWork || strings.Contains(work, "\n") || h.Outside || !h.keepsJournal() {
		return nil
	}
	e.Kind, e.Command = journal.Command, work
	return h.log(e)
}

func (h *handler) remindOfFixes(ctx context.Context) error {
	tag := h.event.Result.ErrorTag()
	if tag == "" || !h.serves(settings.Fixes) {
		return nil
	}
	cue := client.Cue{Fix: tag, Words: strings.Join(h.event.Result.Errors(), "\n"), Limit: notesForError}
	return h.remind(ctx, "What memo has on fixing this error before", cue)
}

// shorten replaces the output that the model gets, and returns the original's id.
func (h *handler) shorten(command string, result dialect.ToolResult) (id string, err error) {
	output, room := result.Output, result.Shown
	if result.OutputFile != "" {
		if output, err = readOutput(result.OutputFile); output == "" {
			return "", err
		}
		room *= 2 // the gist of it all is worth more than a preview of its start
	}
	id = recall.NewID()
	short, ok := compress.Shorten(command, output, id)
	if !ok || len(short) > room {
		return "", nil
	}
	if err := recall.In(h.Clone.Home()).Put(id, output); err != nil {
		return "", err
	}
	h.reply.Output, h.tally = short, meter.Shortened(output, result.Shown, short)
	return id, nil
}

func readOutput(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > compress.MaxBytes {
		return "", err
	}
	data, err := os.ReadFile(path)
	return string(data), err
}
