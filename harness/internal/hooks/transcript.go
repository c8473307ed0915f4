package hooks

import (
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/usage"
)

// keepTranscript adds the event to the transcript, where the harness leaves that to memo.
func (h *handler) keepTranscript() error {
	isReport := h.event.Kind == dialect.SubagentStop && h.event.Answer != ""
	if !h.event.OwnTranscript && !isReport {
		return nil
	}
	row, ok := h.event.OwnRow(h.settings.On(settings.Flush))
	if !ok {
		return nil
	}
	if isReport {
		h.event.SubagentTranscript = journal.Of(h.Clone.StateDir, h.agent().Session).Transcript()
		return home.AppendJSON(h.event.SubagentTranscript, row)
	}
	return home.AppendJSON(h.event.Transcript, row)
}

// countUsage runs at each stop, since some harnesses name their transcript only then, and
// memo's own does not last as long as a ledger.
func (h *handler) countUsage() error {
	if h.event.Kind != dialect.Stop || h.event.Transcript == "" {
		return nil
	}
	return meter.Ledgers(h.Clone.Home()).Update(usage.Session{ID: h.event.Session, Transcript: h.event.Transcript, Harness: h.event.Harness})
}
