package lens

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

const (
	maxPlaces     = 3
	maxCaveats    = 3
	maxPlaceRunes = 160
	maxLabelRunes = 240
)

// Entry renders an item on one line, without a line end: short id, type, quoted
// text, where, basis and age. Nothing that a writer chose can end the line.
func Entry(r *workspace.Reading, now time.Time) string {
	return fmt.Sprintf("%s %s %s%s%s (%s%s, %s)", workspace.ShortID(r.ID), r.Type, quote(r.Text), where(r, "")+whose(r), Said(r), basis(r), caveatsOf(r), age(r.Time, now))
}

// whose says who is on a shared task, and on which branch.
func whose(r *workspace.Reading) (text string) {
	if r.Type != workspace.Task || r.Visibility != workspace.Shared || r.Author == "" {
		return ""
	}
	text = ", by " + word(r.Author)
	if r.Agent != "" {
		text += " with " + word(r.Agent)
	}
	if r.Branch != "" {
		text += " on branch " + word(r.Branch)
	}
	return text
}

// where leaves out the places that told names already. References come last, and whole.
func where(r *workspace.Reading, told string) string {
	var places []string
	references := ""
	for _, spelling := range r.Located() {
		if e, err := workspace.ParseEvidence(spelling); err == nil && e.Kind == workspace.ReferenceEvidence {
			references += ", see " + wholeWord(e.String())
		} else if p := place(spelling); p != "" && !slices.Contains(places, p) && !strings.Contains(" "+told, " "+p+" ") {
			places = append(places, p)
		}
	}
	if extra := len(places) - maxPlaces; extra > 0 {
		places = append(places[:maxPlaces], fmt.Sprintf("+%d", extra))
	}
	if len(places) == 0 {
		return references
	}
	return " at " + strings.Join(places, ", ") + references
}

// Said gives the user's words that a note rests on, each after a comma, so that a
// reader can tell whether they bear it out.
func Said(r *workspace.Reading) (said string) {
	lead := ", said "
	if r.File != "" {
		lead = ", " + word(r.Author) + " claims that a user said "
	}
	for _, spelling := range r.Evidence {
		if e, err := workspace.ParseEvidence(spelling); err == nil && e.Kind == workspace.SaidEvidence {
			said += lead + quote(e.Text)
		}
	}
	return said
}

func caveatsOf(r *workspace.Reading) (text string) {
	for _, caveat := range r.Caveats[:min(len(r.Caveats), maxCaveats)] {
		text += "; caveat: " + labelOf(r, caveat)
	}
	if extra := len(r.Caveats) - maxCaveats; extra > 0 {
		text += fmt.Sprintf("; +%d", extra)
	}
	return text
}

// place is the part of a piece of evidence that says where to look.
func place(spelling string) string {
	e, err := workspace.ParseEvidence(spelling)
	switch {
	case err != nil || e.IsHistory():
		return ""
	case e.Kind == workspace.ItemEvidence:
		return "item:" + workspace.ShortID(e.Text)
	case e.Kind == workspace.QuoteEvidence:
		return word(e.Ref.Path)
	default:
		return word(e.String())
	}
}

// basis says why the item can be trusted, or starts with the state that it is
// in instead.
func basis(r *workspace.Reading) string {
	switch {
	case r.State == workspace.Pending:
		return "unverified"
	case r.State == workspace.Disputed && r.Dispute != nil:
		return "disputed by " + word(r.Dispute.By) + ": " + quote(textfmt.Clip(r.Dispute.Reason, maxLabelRunes))
	case r.IsUnderWayElsewhere():
		return "elsewhere: under way on code that is not in this checkout"
	case r.Reason == "":
		return string(r.State)
	case r.IsLikelyFalse():
		return "stale, and most likely false: " + labelOf(r, r.Reason)
	case r.State == workspace.Verified || strings.HasPrefix(r.Reason, string(r.State)):
		return labelOf(r, briefReason(r))
	default:
		return string(r.State) + ": " + labelOf(r, r.Reason)
	}
}

// briefReason gives of each move only what differs from the place that the entry shows.
func briefReason(r *workspace.Reading) string {
	reason, told := r.Reason, map[string]bool{"": true}
	for i, spelling := range r.Where[:min(len(r.Where), len(r.Evidence))] {
		was, wasErr := workspace.ParseEvidence(r.Evidence[i])
		now, nowErr := workspace.ParseEvidence(spelling)
		if wasErr != nil || nowErr != nil || was.Ref == now.Ref && was.To == now.To {
			continue
		}
		brief := ""
		for _, former := range []string{formerly(was.Ref, now.Ref), formerly(was.To, now.To)} {
			if !told[former] {
				brief, told[former] = brief+"; was "+former, true
			}
		}
		reason = strings.Replace(reason, "; "+r.Evidence[i]+" is now "+spelling, brief, 1)
	}
	return reason
}

func formerly(was, now codegraph.Ref) string {
	switch {
	case was == now:
		return ""
	case was.Path == now.Path:
		return was.Name
	case was.Name == now.Name:
		return "in " + was.Path
	}
	return was.String()
}

// age counts UTC dates, so that every entry changes at the same moment and a
// cached prompt lasts the day.
func age(written, now time.Time) string {
	if days := rank.Days(written, now); days > 0 {
		return fmt.Sprintf("%dd", days)
	}
	return "today"
}

// Origin says, on one line, where an item came from.
func Origin(r *workspace.Reading) string {
	origin := "from " + word(r.Repo) + " on " + r.Time.UTC().Format(time.DateOnly)
	if r.Agent != "" {
		origin += " by " + word(r.Agent)
	}
	return origin
}
