package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/internal/textfmt"
)

func formatFlag() cli.Flag {
	return stringFlag("format", "print `FORMAT`: text, markdown (a pull request comment) or github (annotations)")
}

// chooseFormat returns the one that --format names.
func chooseFormat[F any](c *cli.Context, text, markdown, github F) (F, error) {
	show, known := map[string]F{"text": text, "markdown": markdown, "github": github}[cmp.Or(c.String("format"), "text")]
	if !known {
		return show, usagef(c, "unknown format %q; use text, markdown or github", c.String("format"))
	}
	return show, nil
}

// longestInComment is the most characters of one text in a pull request's comment.
const longestInComment = 400

// mostInComment is the most findings that a comment lists.
const mostInComment = 40

// commentEntry is an item of a comment's list, in Markdown, with a diff if there is room.
type commentEntry struct{ text, diff string }

// showComment prints nothing without entries, so that a CI step can tell whether to comment.
func showComment(title string, all []commentEntry, most int, advice string) {
	if len(all) == 0 {
		return
	}
	// With that many bytes each, check's two parts and lint's fit in GitHub's 65,536 characters.
	const room = 21_000
	var entries []string
	used := 0
	for _, e := range all[:min(len(all), most)] {
		entry := textfmt.Visible("- " + e.text)
		if used+len(entry) > room {
			break
		}
		entries, used = append(entries, entry), used+len(entry)
	}
	say("### memo: %s\n", title)
	for i, entry := range entries {
		if block := diffBlock(all[i].diff); used+len(block) <= room {
			entry, used = entry+block, used+len(block)
		}
		say("%s", entry)
	}
	if len(all) > len(entries) {
		say("- and %d more", len(all)-len(entries))
	}
	say("\n%s", advice)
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

// annotation is a warning of GitHub Actions.
type annotation struct {
	file           string // may be empty
	line           int
	title, message string
	id, summary    string // stand for it where there is no room
}

// commandData escapes the message of a workflow command.
func commandData(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text)
}

// commandProperty escapes one of its properties.
func commandProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandData(text))
}

// showAnnotations prints workflow commands. GitHub shows ten warnings of a step, so the
// tenth stands for all that would be dropped, such as "notes" that are "stale".
func showAnnotations(all []annotation, things, state string) {
	const most = 10
	var rest []annotation
	if len(all) > most {
		all, rest = all[:most-1], all[most-1:]
	}
	for _, a := range all {
		properties := "title=" + commandProperty("memo: "+a.title)
		if a.file != "" {
			properties = fmt.Sprintf("file=%s,line=%d,%s", commandProperty(a.file), max(a.line, 1), properties)
		}
		say("::warning %s::%s", properties, commandData(a.message))
	}
	if rest == nil {
		return
	}
	var ids []string
	for _, a := range rest {
		ids = append(ids, a.id)
		// The runner takes "##[" for a command wherever it stands in a line, and "::" at its start.
		line := textfmt.OneLine(fmt.Sprintf("%s is %s: %s", a.id, state, a.summary))
		say("%s", strings.TrimLeft(strings.ReplaceAll(line, "##[", "## ["), ": "))
	}
	say("::warning title=%s::GitHub shows only %d warnings of a step. This step's log has the other %s: %s",
		commandProperty(fmt.Sprintf("memo: %d more %s are %s", len(rest), things, state)), most, things, commandData(strings.Join(ids, ", ")))
}
