package hooks

import (
	"time"

	"github.com/memo/memo/harness/internal/errlog"
	"github.com/memo/memo/harness/meter"
	"github.com/memo/memo/internal/home"
)

// CheckSettings reports a setting that hooks would have to pass over in silence.
func CheckSettings(config *home.Config) error {
	_, err := meter.Retention(config)
	return err
}

// LastFailure returns the last line that the log gained in the past hour, if any,
// and the log's path.
func LastFailure(dir string) (line, path string) {
	return errlog.Last(dir, time.Hour), errlog.Path(dir)
}
