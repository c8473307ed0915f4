package hooks

import (
	"context"

	"github.com/memo/memo/harness/meter"
	"github.com/memo/memo/usage"
)

func (c *call) sessionStart(context.Context) error {
	c.clone.StartSession(c.Session, c.Model, c.Source == "compact" || c.Source == "clear")
	return meter.Record(c.home, usage.Session{ID: c.Session, Model: c.Model, Transcript: c.Transcript, Harness: c.Harness})
}
