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

// showStaleMarkdown prints nothing when nothing is stale, so that a CI step can
// tell whether to comment.
func showStaleMarkdown(stale []workspace.Reading) {
	if len(stale) == 0 {
		return
	}
	// The room, in bytes, keeps within GitHub's 65,536 characters for a comment.
	const most, longest, room = 40, 400, 60_000
	var entries []string
	used := 0
	for _, r := range stale[:min(len(stale), most)] {
		entry := textfmt.Visible(fmt.Sprintf("- `%s` %s: %s\n  - %s", workspace.ShortID(r.ID), joinSome(", ", string(r.Type), likelyFalse(&r)),
			codeSpan(textfmt.Clip(r.Text, longest)), codeSpan(textfmt.Clip(r.Reason, longest))))
		if used+len(entry) > room {
			break
		}
		entries, used = append(entries, entry), used+len(entry)
	}
	say("### memo: this change makes %s stale\n", textfmt.Count(len(stale), "note"))
	for i, entry := range entries {
		if block := diffBlock(stale[i].Change); used+len(block) <= room {
			entry, used = entry+block, used+len(block)
		}
		say("%s", entry)
	}
	if len(stale) > len(entries) {
		say("- and %d more", len(stale)-len(entries))
	}
	say("\nIf a note is still true, run `memo check --repin ID`. If not, correct it with `memo update ID --text …`.")
}

// codeSpan is the one Markdown form in which text makes no link, mention or HTML.
func codeSpan(text string) string {
	fence := fenceFor(text, "`")
	return fence + " " + textfmt.OneLine(text) + " " + fence
}

// diffBlock is a fenced block inside a list's item, or nothing.
func diffBlock(diff string) string {
	if diff == "" {
		return ""
	}
	fence := fenceFor(diff, "```")
	return strings.ReplaceAll("\n"+fence+"diff\n"+textfmt.Visible(diff)+fence, "\n", "\n  ")
}

// fenceFor lengthens a fence until the text cannot close it.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// showStaleAnnotations prints GitHub Actions' workflow commands. GitHub shows ten
// warnings of a step, so the tenth stands for all that would be dropped.
func showStaleAnnotations(stale []workspace.Reading) {
	const most = 10
	var rest []workspace.Reading
	if len(stale) > most {
		stale, rest = stale[:most-1], stale[most-1:]
	}
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data.Replace(text))
	}
	for _, r := range stale {
		properties := "title=" + property(fmt.Sprintf("memo: note %s is stale", workspace.ShortID(r.ID)))
		if at := r.FailsAt; at != nil {
			properties = fmt.Sprintf("file=%s,line=%d,%s", property(at.Path), max(at.Line, 1), properties)
		}
		say("::warning %s::%s", properties, data.Replace(joinSome("\n\n", r.Text, joinSome(": ", likelyFalse(&r), r.Reason), strings.TrimSuffix(r.Change, "\n"))))
	}
	if rest == nil {
		return
	}
	var ids []string
	for _, r := range rest {
		id := workspace.ShortID(r.ID)
		ids = append(ids, id)
		// The runner takes "##[" for a command wherever it stands in a line.
		say("%s is stale: %s", id, strings.ReplaceAll(textfmt.OneLine(r.Text+" ("+r.Reason+")"), "##[", "## ["))
	}
	say("::warning title=%s::GitHub shows only %d warnings of a step. This step's log has the other notes: %s",
		property(fmt.Sprintf("memo: %d more notes are stale", len(rest))), most, strings.Join(ids, ", "))
}
