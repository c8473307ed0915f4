package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// sharedOnly keeps private notes out of the formats that are made to be posted.
func sharedOnly(show func([]workspace.Reading)) func([]workspace.Reading) {
	return func(stale []workspace.Reading) {
		show(slices.DeleteFunc(slices.Clone(stale), func(r workspace.Reading) bool { return r.Visibility == workspace.Private }))
	}
}

func showStaleMarkdown(stale []workspace.Reading) {
	var entries []commentEntry
	for _, r := range stale {
		text := fmt.Sprintf("`%s` %s: %s\n  - %s", workspace.ShortID(r.ID), joinSome(", ", string(r.Type), likelyFalse(&r)),
			codeSpan(textfmt.Clip(r.Text, longestInComment)), codeSpan(textfmt.Clip(r.Reason, longestInComment)))
		entries = append(entries, commentEntry{text, r.Change})
	}
	showComment(fmt.Sprintf("this change makes %s stale", textfmt.Count(len(stale), "note")), entries, mostInComment,
		"If a note is still true, run `memo check --repin ID`. If not, correct it with `memo update ID --text …`.")
}

func showStaleAnnotations(stale []workspace.Reading) {
	var all []annotation
	for _, r := range stale {
		id := workspace.ShortID(r.ID)
		a := annotation{
			title:   fmt.Sprintf("note %s is stale", id),
			message: joinSome("\n\n", r.Text, joinSome(": ", likelyFalse(&r), r.Reason), strings.TrimSuffix(r.Change, "\n")),
			id:      id,
			summary: r.Text + " (" + r.Reason + ")",
		}
		if r.FailsAt != nil {
			a.file, a.line = r.FailsAt.Path, r.FailsAt.Line
		}
		all = append(all, a)
	}
	showAnnotations(all, "notes", "stale")
}
