package harness

import (
	"cmp"
	"time"

	"github.com/memo/memo/harness/internal/errlog"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/internal/home"
)

// CheckSettings reports a wrong setting in memo's folder, which a hook can only log.
func CheckSettings(dir string, getenv func(string) string) error {
	_, hooksErr := settings.Load(dir, getenv)
	_, usageErr := meter.Retention(dir)
	_, pricesErr := meter.Prices(dir)
	return cmp.Or(hooksErr, usageErr, pricesErr)
}

// LastFailure returns the last line that the log gained in the past hour, if any,
// and the log's path.
func LastFailure(dir string) (line, path string) {
	return errlog.Last(dir, time.Hour), home.Folder(dir).HookLog()
}
