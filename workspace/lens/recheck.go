package lens

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/workspace"
)

const (
	recheckHeading = "## Recheck: unconfirmed, since their code has changed\n" +
		"Judge each by its diff (memo_get has it too). Still true: memo_update with repin: true. " +
		"If not: memo_update with corrected text, which supersedes a teammate's note.\n"

	// indent starts every line of an entry but its first, so that code cannot pass for one.
	indent = "  "
)

// signatures finds what a reason says of a signature that is the same or long. The diff
// makes better use of those tokens.
var signatures = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(": (its signature is (the same|still `[^`]*`)|was `[^`]{60,}`, now `[^`]*`)")
}}

// recheck renders a stale note as what comes before its change, and what comes after.
// A reader believes what it reads first, so text that is likely false comes last.
func recheck(r *workspace.Reading, now time.Time) (before, after string) {
	start := workspace.ShortID(r.ID) + " " + string(r.Type)
	reason := labelOf(r, signatures.Get().ReplaceAllString(r.Reason, ""))
	note := quote(r.Text) + where(r, reason) + whose(r) + Said(r)
	if r.IsLikelyFalse() {
		verdict := "is most likely false"
		if len(r.Gone) > 0 {
			verdict += ", and cannot be repinned"
		}
		return fmt.Sprintf("%s %s: %s\n", start, verdict, reason), fmt.Sprintf("%sIt said %s (stale, unconfirmed, %s)\n", indent, note, age(r.Time, now))
	}
	return fmt.Sprintf("%s %s (stale, unconfirmed: %s, %s)\n", start, note, reason, age(r.Time, now)), ""
}

// Change renders a note's diff for a model, indented and escaped. Each line ends.
func Change(diff string) string {
	var text strings.Builder
	lines := strings.FieldsFunc(diff, func(r rune) bool { return r == '\n' })
	for i, line := range lines {
		if path, ok := strings.CutPrefix(line, "--- a/"); ok && i+1 < len(lines) && lines[i+1] == "+++ b/"+path {
			continue // naming a file once is enough
		}
		cells := strings.Split(line, "\t")
		for j := range cells {
			cells[j] = escape(cells[j], "")
		}
		text.WriteString(indent + strings.Join(cells, "\t") + "\n")
	}
	return text.String()
}

// Handover renders notes that were chosen already, as a lens would, in at most maxBytes.
// It ends with the ids of all that do not fit.
func Handover(notes []workspace.Reading, now time.Time, maxBytes int) string {
	in := &Input{Budget: unlimited, MaxBytes: maxBytes, Now: now}
	entries, ids := make([]*entry, len(notes)), make([]string, len(notes))
	for i := range notes {
		entries[i], ids[i] = &entry{Candidate: &Candidate{Reading: notes[i]}, share: handed}, workspace.ShortID(notes[i].ID)
		if notes[i].State == workspace.Stale {
			entries[i].share = rechecks
		}
		entries[i].render(in)
	}
	rest := func(ids []string) string { return "No room for these; use memo_get: " + strings.Join(ids, ", ") + "\n" }
	p := newPage(in, in.room().minus(measure(rest(ids))))
	p.take(entries, p.room.times(2.0/3), false)
	p.takeChanges(entries, p.room)
	p.take(entries, p.room, false)
	p.takeChanges(entries, p.room)
	text := p.print(entries).Text
	ids = ids[:0]
	for _, e := range filter(entries, func(e *entry) bool { return !p.has(e) }) {
		ids = append(ids, workspace.ShortID(e.Reading.ID))
	}
	if len(ids) > 0 {
		text += rest(ids)
	}
	return text
}
