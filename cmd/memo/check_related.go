package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// mostRelated is as many as a reviewer will read. JSON has them all.
const mostRelated = 15

// checked is an entry of what `check --related --json` prints.
type checked struct {
	client.Related
	IsRelated bool `json:"related"` // false for one that the branch made stale
}

func staleThenRelated(stale []workspace.Reading, related []client.Related) []checked {
	all := []checked{}
	for _, r := range stale {
		all = append(all, checked{Related: client.Related{Reading: r, Why: r.Reason}})
	}
	for _, r := range related {
		all = append(all, checked{r, true})
	}
	return all
}

func relatedTitle(count int) string {
	if count == 1 {
		return "1 note bears on this change"
	}
	return textfmt.Count(count, "note") + " bear on this change"
}

func showRelated(related []client.Related) {
	if len(related) == 0 {
		tell("No other note bears on this change.")
		return
	}
	tell("\n%s:", relatedTitle(len(related)))
	for _, r := range related[:min(len(related), mostRelated)] {
		r.Caveats = slices.DeleteFunc(slices.Clone(r.Caveats), func(caveat string) bool { return caveat == r.Why })
		showItems([]workspace.Reading{r.Reading})
		say("%34swhy: %s", "", textfmt.OneLine(r.Why))
	}
	if more := len(related) - mostRelated; more > 0 {
		tell("--json also lists the %s that bear on it less.", textfmt.Number(more))
	}
}

func sharedRelated(related []client.Related) []client.Related {
	return slices.DeleteFunc(slices.Clone(related), func(r client.Related) bool { return r.Visibility == workspace.Private })
}

func showRelatedMarkdown(related []client.Related) {
	var entries []commentEntry
	for _, r := range sharedRelated(related) {
		kind := string(r.Type)
		if r.State != workspace.Verified {
			kind += ", " + string(r.State)
		}
		why := codeSpan(textfmt.Clip(r.Why, longestInComment))
		if at := strings.Join(r.Located(), ", "); at != "" {
			why += " at " + codeSpan(textfmt.Clip(at, longestInComment))
		}
		entries = append(entries, commentEntry{text: fmt.Sprintf("`%s` %s: %s\n  - %s", workspace.ShortID(r.ID), kind, codeSpan(textfmt.Clip(r.Text, longestInComment)), why)})
	}
	showComment(relatedTitle(len(entries)), entries, mostRelated, "`memo get ID` shows a note whole.")
}

// showRelatedNotice is one annotation, since a note that holds has no line to warn at.
func showRelatedNotice(related []client.Related) {
	var lines []string
	related = sharedRelated(related)
	for _, r := range related[:min(len(related), mostRelated)] {
		lines = append(lines, textfmt.OneLine(fmt.Sprintf("%s %s: %s (%s)", workspace.ShortID(r.ID), r.Type, textfmt.Clip(r.Text, longestInComment), r.Why)))
	}
	if lines != nil {
		say("::notice title=%s::%s", commandProperty("memo: "+relatedTitle(len(related))), commandData(strings.Join(lines, "\n")))
	}
}
