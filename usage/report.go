package usage

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"time"
)

// A Saving is output that a session was spared, by the caller's estimate.
type Saving struct {
	Session string
	Tokens  int64
	Time    time.Time
}

// A Report is the sum of all ledgers. A session falls whole into the day of its
// last response, and a week starts on Monday.
type Report struct {
	Models []Model `json:"models"` // most output first; never nil
	// SavedElsewhere is the savings of sessions whose model is not known here.
	SavedElsewhere int64 `json:"saved_elsewhere"`

	SessionsToday int `json:"sessions_today"`
	SessionsWeek  int `json:"sessions_week"`

	Ledgers int       `json:"ledgers"` // damaged ones aside
	Bytes   int64     `json:"bytes"`
	Oldest  time.Time `json:"oldest,omitzero"` // the last activity of the longest idle
	Damaged []Damage  `json:"damaged,omitempty"`

	Spending map[string]Spending `json:"-"` // by model
}

// A Model is one model's row of a report.
type Model struct {
	Model string `json:"model"`

	// Output tokens.
	Today   int64 `json:"today"`
	Week    int64 `json:"week"`
	AllTime int64 `json:"all_time"`
	Saved   int64 `json:"saved"`
	// SavedPercent is Saved as a share of what this model would have written
	// without it: AllTime plus Saved. It is 0 until the model has any output.
	SavedPercent float64 `json:"saved_percent"`

	// Other tokens, of all time. Input excludes the cache.
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	// CacheWrite1h is the part of CacheWrite that was kept for an hour.
	CacheWrite1h int64 `json:"cache_write_1h"`
}

// Damage names a ledger that a report had to skip. Deleting it is safe.
type Damage struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A history is a ledger with all of its entries.
type history struct {
	*ledger
	entries []Entry
	replays bool // see [Source]
}

// Report adds up the ledgers as they stand, in now's time zone, and credits each
// saving to the model that its session was using. It writes nothing.
func (ls Ledgers) Report(now time.Time, savings []Saving) (Report, error) {
	r := Report{Spending: map[string]Spending{}}
	histories, err := r.load(ls)
	if err != nil {
		return Report{}, err
	}
	rows := table{}
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	week := today.AddDate(0, 0, -(int(today.Weekday())+6)%7)
	dedupe(histories)
	for i, used := range tally(histories) {
		active := histories[i].lastActive()
		inDay, inWeek := !active.Before(today), !active.Before(week)
		if inDay {
			r.SessionsToday++
		}
		if inWeek {
			r.SessionsWeek++
		}
		if r.Oldest.IsZero() || active.Before(r.Oldest) {
			r.Oldest = active.In(now.Location())
		}
		for _, u := range used {
			row := rows.row(u.model)
			row.add(u.Tokens, inDay, inWeek)
			r.Spending[row.Model] = r.Spending[row.Model].plus(u)
		}
	}
	r.SavedElsewhere = rows.credit(savings, histories)
	r.Models = rows.sorted()
	return r, nil
}

// load reads the sound ledgers, first seen first, and notes the others in r.
func (r *Report) load(ls Ledgers) ([]*history, error) {
	files, err := ls.files()
	var histories []*history
	for _, file := range files {
		var entries []Entry
		l, err := file.load()
		if errors.Is(err, fs.ErrNotExist) {
			continue // pruned a moment ago
		}
		if err == nil {
			entries, err = file.entries(l)
		}
		if err != nil {
			r.Damaged = append(r.Damaged, Damage{file.path(), err.Error()})
			continue
		}
		r.Ledgers++
		r.Bytes += file.size()
		source := ls.sources[l.Harness]
		histories = append(histories, &history{l, entries, source != nil && source.Replays()})
	}
	slices.SortStableFunc(histories, func(a, b *history) int { return a.Created.Compare(b.Created) })
	return histories, err
}

// modelAt returns the model of the main thread's first response at or after t. With
// none, it is that of the last response, or else the one that the harness announced.
func (h *history) modelAt(t time.Time) string {
	model := h.Model
	for _, entry := range h.entries {
		if entry.Totals != nil || entry.Subagent || entry.Aside {
			continue
		}
		if model = entry.Model; entry.At >= t.UnixMilli() {
			break
		}
	}
	return model
}

type table map[string]*Model

func (t table) row(model string) *Model {
	model = cmp.Or(model, "unknown")
	if t[model] == nil {
		t[model] = &Model{Model: model}
	}
	return t[model]
}

func (m *Model) add(used Tokens, today, week bool) {
	m.AllTime += used.Output
	m.Input += used.Input
	m.CacheRead += used.CacheRead
	m.CacheWrite += used.CacheWrite
	m.CacheWrite1h += used.CacheWrite1h
	if today {
		m.Today += used.Output
	}
	if week {
		m.Week += used.Output
	}
}

// credit adds savings to their models, and returns those that have none.
func (t table) credit(savings []Saving, histories []*history) (elsewhere int64) {
	sessions := make(map[string]*history, len(histories))
	for _, h := range histories {
		sessions[h.Session] = h
	}
	for _, saving := range savings {
		var model string
		if h := sessions[saving.Session]; h != nil {
			model = h.modelAt(saving.Time)
		}
		switch {
		case saving.Tokens <= 0:
		case model == "":
			elsewhere += saving.Tokens
		default:
			t.row(model).Saved += saving.Tokens
		}
	}
	return elsewhere
}

func (t table) sorted() []Model {
	rows := make([]Model, 0, len(t))
	for _, row := range t {
		if row.AllTime > 0 {
			row.SavedPercent = 100 * float64(row.Saved) / float64(row.AllTime+row.Saved)
		}
		rows = append(rows, *row)
	}
	slices.SortFunc(rows, func(a, b Model) int {
		return cmp.Or(cmp.Compare(b.AllTime, a.AllTime), cmp.Compare(a.Model, b.Model))
	})
	return rows
}
