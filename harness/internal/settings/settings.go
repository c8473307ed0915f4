// Package settings reads the "hooks" part of config.json.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
)

// A Part is something that hooks do, and that can be switched off.
type Part string

// The parts.
const (
	Lens     Part = "lens"     // at a session's start
	Prompts  Part = "prompts"  // notes that match a prompt
	Nudge    Part = "nudge"    // on words such as "remember"
	Files    Part = "files"    // notes anchored in a file
	Fixes    Part = "fixes"    // for an error seen before
	Stale    Part = "stale"    // the request at Stop
	Compress Part = "compress" // of a command's output
	Observe  Part = "observe"  // a command that still fails, for the hand-over
	Flush    Part = "flush"    // notes found in the transcript
	Condense Part = "condense" // of observations, as they add up
	Record   Part = "record"   // for ran: and said: evidence
	All      Part = "all"
)

// Hooks are the settings.
type Hooks struct {
	Off        []Part   `json:"off"`
	NudgeWords []string `json:"nudgeWords"`
	// CondenseEvery is a number of observations. Zero leaves it to the profile.
	CondenseEvery   int `json:"condenseEvery"`
	ObservationDays int `json:"observationDays"`
	// Sync sends captured notes to the gateway, as private ones. The client acts on it.
	Sync bool `json:"sync"`
	// Model is asked for more notes at each flush, if it has a name.
	Model struct {
		Name string `json:"name"`
		URL  string `json:"url"` // of an OpenAI-compatible server; Anthropic if empty
	} `json:"model"`
}

// Load reads the settings in memo's folder. MEMO_HOOKS_OFF replaces their list of
// parts that are off.
func Load(dir string, getenv func(string) string) (Hooks, error) {
	config, err := home.Load(dir)
	if err != nil {
		return Hooks{}, err
	}
	h := Hooks{
		NudgeWords:      []string{"remember", "last time", "previously", "don't forget", "记住", "之前", "上次"},
		ObservationDays: 14,
	}
	if err := config.Setting("hooks", &h); err != nil {
		return h, err
	}
	if off := getenv("MEMO_HOOKS_OFF"); off != "" {
		h.Off = nil
		for name := range strings.FieldsSeq(strings.ReplaceAll(off, ",", " ")) {
			h.Off = append(h.Off, Part(name))
		}
	}
	known := []Part{Lens, Prompts, Nudge, Files, Fixes, Stale, Compress, Observe, Flush, Condense, Record, All}
	for _, part := range h.Off {
		if !slices.Contains(known, part) {
			return h, problem.Wrap(fmt.Errorf("hooks have no part %q to switch off", part), "choose from %s", strings.Trim(fmt.Sprint(known), "[]"))
		}
	}
	return h, nil
}

// UnmarshalJSON changes only what is named, and refuses a misspelling.
func (h *Hooks) UnmarshalJSON(data []byte) error {
	type plain Hooks
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode((*plain)(h))
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return mismatch // which the config puts in plain words
	} else if err != nil {
		return problem.Wrap(fmt.Errorf("%s", strings.TrimPrefix(err.Error(), "json: ")), "give it the lists off and nudgeWords, the numbers condenseEvery and observationDays, the switch sync, or a model with a name and a url")
	}
	if h.CondenseEvery < 0 || h.ObservationDays < 1 || h.ObservationDays > 3650 {
		return errors.New("condenseEvery is 0 or more, and observationDays from 1 to 3650")
	}
	return nil
}

// On reports whether any of the parts is on.
func (h Hooks) On(parts ...Part) bool {
	return !slices.Contains(h.Off, All) && slices.ContainsFunc(parts, func(part Part) bool { return !slices.Contains(h.Off, part) })
}
