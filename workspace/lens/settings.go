package lens

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/internal/problem"
)

const maxCount = 1000

// Settings shape a lens. Shares are fractions: Standing and Unverified of the
// budget, the others of what the standing items leave.
type Settings struct {
	Standing   float64 `json:"standing"` // taken before anything else
	Own        float64 `json:"own"`
	Others     float64 `json:"others"`
	Tasks      float64 `json:"tasks"`
	Summaries  float64 `json:"summaries"`
	Unverified float64 `json:"unverified"` // a limit: nothing flows to it
	Floor      float64 `json:"floor"`      // the fraction of a full match, or of the best, that a match needs
	Warnings   int     `json:"warnings"`   // the most stale facts and fixes under Recheck
	Recent     int     `json:"recent"`     // with no task, the most items beyond the near ones
	Near       int     `json:"near"`       // with no task, how many of the best scored
}

// DefaultSettings returns the settings of the default profile.
func DefaultSettings() Settings {
	return Settings{
		Standing: 0.5, Own: 0.5, Others: 0.3, Tasks: 0.1, Summaries: 0.1, Unverified: 0.15,
		Floor: 0.15, Warnings: maxCount, Recent: maxCount, Near: 8,
	}
}

// UnmarshalJSON changes only the settings that are named, and refuses a misspelt
// or impossible one.
func (s *Settings) UnmarshalJSON(data []byte) error {
	type plain Settings
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode((*plain)(s))
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field == "" {
		return fmt.Errorf("it must be an object, not a JSON %s", wrong.Value)
	} else if ok {
		return fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	} else if err != nil {
		return problem.New(strings.TrimPrefix(err.Error(), "json: "),
			"it takes an object with any of standing, own, others, tasks, summaries, unverified, floor, warnings, recent and near")
	}
	shares := []float64{s.Standing, s.Own, s.Others, s.Tasks, s.Summaries, s.Unverified, s.Floor}
	if slices.Min(shares) < 0 || slices.Max(shares) > 1 {
		return errors.New("each share, and the floor, is a fraction from 0 to 1")
	}
	if min(s.Warnings, s.Recent, s.Near) < 0 || max(s.Warnings, s.Recent, s.Near) > maxCount {
		return errors.New("warnings, recent and near are counts from 0 to 1000")
	}
	return nil
}
