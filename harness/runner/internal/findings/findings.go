// Package findings picks the claims out of a model's plain-text answer.
package findings

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/workspace"
)

const (
	maxLabelled = 20
	maxGuessed  = 5
	leastRunes  = 20 // of a guess
)

type patterns struct{ item, label, inlineEvidence, evidence, symbol, chatter *regexp.Regexp }

var compiled = once.Value[patterns]{Make: func() patterns {
	return patterns{
		item:           regexp.MustCompile(`^(?:[-*+•]|\d+[.)])\s+`),
		label:          regexp.MustCompile(`(?i)^[#*_ ]*(finding|evidence|fact|decision|convention|gotcha|dead[ _]end)s?(?: #?\d+)?[*_]*\s*[:：](?:[*_]+(?:\s|$))?\s*(.*)$`),
		inlineEvidence: regexp.MustCompile(`(?i)^(.+?)[\s|—–-]+([(\[]?)[*_]*evidence[*_]*:[*_]*\s*(.+)$`),
		evidence:       regexp.MustCompile("[^\\s,;`\"]+:\"[^\"]*\"|[^\\s,;`\"]+"),
		symbol:         regexp.MustCompile("(?:^|[\\s(`])([\\w./@-]+\\.\\w+#[\\w$.]*[\\w$])"),
		chatter:        regexp.MustCompile(`(?i)^(sure|okay|ok|certainly|sorry|as an ai|here is|here are|here's|let me|i hope|hope this|feel free|please|thanks|thank you|i (can't|cannot|am unable|will|need|don't|do not))\b`),
	}
}}

// Extract returns the findings that an answer marks as such, by labels or as JSON.
// If it marks none, and guess is set, they are the items of its lists or else its
// first paragraphs.
func Extract(answer string, guess bool) []client.Note {
	lines := prose(answer)
	notes := labelled(lines)
	marked := notes != nil
	if !marked {
		notes, marked = fromJSON(answer)
	}
	if !marked && guess {
		notes = guessed(lines)
	}
	var kept []client.Note
	for _, n := range notes {
		if n.Evidence == nil {
			n.Evidence = symbolsIn(n.Text)
		}
		isNew := !slices.ContainsFunc(kept, func(k client.Note) bool { return k.Text == n.Text })
		if isNew && !isNothing(n.Text) && utf8.RuneCountInString(n.Text) <= workspace.MaxText && len(kept) < maxLabelled {
			kept = append(kept, n)
		}
	}
	return kept
}

// isNothing also knows the words of the example that models are shown.
func isNothing(text string) bool {
	return slices.Contains([]string{"", "none", "n/a", "nothing", "the claim, and why it matters"}, strings.ToLower(strings.Trim(text, ` ."*`)))
}

type line struct {
	text   string // trimmed, and without its bullet or number
	indent int
	listed bool
}

// prose leaves code blocks and quotations blank. Models often fence their
// findings, so a block that starts with one stays.
func prose(answer string) []line {
	raw := strings.Split(answer, "\n")
	lines := make([]line, len(raw))
	fenced, code := false, false
	for i := range raw {
		text := strings.TrimSpace(raw[i])
		if strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") {
			fenced = !fenced
			code = fenced && (i+1 == len(raw) || !strings.HasPrefix(raw[i+1], "FINDING"))
		} else if !code && !strings.HasPrefix(text, ">") {
			bullet := compiled.Get().item.FindString(text)
			lines[i] = line{text[len(bullet):], strings.Index(raw[i], text), bullet != ""}
		}
	}
	return lines
}

// labelled reads "FINDING: ..." and "EVIDENCE: ...". A label with nothing after it
// covers the next line, or the list that is indented at least as far.
func labelled(lines []line) (notes []client.Note) {
	var headings []line // that are still open, outermost first
	follows := false    // the last line was one
	for _, l := range lines {
		if l.text == "" {
			continue
		}
		label, text := splitLabel(l.text)
		headings = slices.DeleteFunc(headings, func(h line) bool { return h.indent > l.indent || label == "" && !l.listed && !follows })
		if follows = label != "" && text == ""; follows {
			headings = append(headings, line{text: label, indent: l.indent})
			continue
		}
		if label == "" && len(headings) > 0 {
			label = headings[len(headings)-1].text
		}
		if label == "evidence" && len(notes) > 0 {
			notes[len(notes)-1].Evidence = append(notes[len(notes)-1].Evidence, evidenceIn(text)...)
		} else if label != "" && label != "evidence" {
			notes = append(notes, claim(text, label))
		}
	}
	return notes
}

func splitLabel(text string) (label, rest string) {
	if match := compiled.Get().label.FindStringSubmatch(text); match != nil {
		return strings.ReplaceAll(strings.ToLower(match[1]), " ", "_"), match[2]
	}
	return "", text
}

func claim(text, label string) client.Note {
	note := client.Note{Text: strings.TrimSpace(text)}
	if t, err := workspace.ParseType(label); err == nil && t != workspace.Preference { // only the user has those
		note.Type = t
	}
	if match := compiled.Get().inlineEvidence.FindStringSubmatch(note.Text); match != nil {
		if evidence := evidenceIn(match[3]); evidence != nil || isNothing(strings.TrimRight(match[3], ")].")) {
			note.Text, note.Evidence = match[1], evidence
		}
	}
	return note
}

// evidenceIn leaves out the words around it, which would pass for names of files.
func evidenceIn(text string) (found []string) {
	for _, word := range compiled.Get().evidence.FindAllString(text, -1) {
		word = strings.TrimRight(strings.TrimLeft(word, "([*'"), ".:()]*'")
		e, err := workspace.ParseEvidence(word)
		isPath := strings.ContainsAny(e.Ref.Path, "./") && !strings.HasPrefix(word, "path/to/") && !slices.Contains([]string{"n/a", "e.g", "i.e"}, strings.ToLower(word))
		if err == nil && (isPath || e.Kind != workspace.FileEvidence && e.Kind != workspace.SymbolEvidence && !e.IsHistory()) {
			found = append(found, word)
		}
	}
	return found
}

// symbolsIn returns the symbols that a claim spells as evidence.
func symbolsIn(text string) (found []string) {
	for _, match := range compiled.Get().symbol.FindAllStringSubmatch(text, -1) {
		if _, err := workspace.ParseEvidence(match[1]); err == nil && !slices.Contains(found, match[1]) {
			found = append(found, match[1])
		}
	}
	return found
}

func guessed(lines []line) []client.Note {
	var items, paragraphs []string
	var open *string // what a wrapped line continues
	for _, l := range lines {
		switch {
		case l.text == "" || strings.ContainsAny(l.text[:1], "#|"):
			open = nil
		case l.listed:
			items = append(items, l.text)
			open = &items[len(items)-1]
		case open != nil:
			*open += " " + l.text
		default:
			paragraphs = append(paragraphs, l.text)
			open = &paragraphs[len(paragraphs)-1]
		}
	}
	if notes := claims(items); notes != nil {
		return notes
	}
	return claims(paragraphs)
}

func claims(texts []string) (notes []client.Note) {
	for _, text := range texts {
		for compiled.Get().chatter.MatchString(text) { // the rest of it may be a claim
			_, text, _ = strings.Cut(strings.Replace(text, "! ", ". ", 1), ". ")
		}
		end := strings.TrimRight(text, "*_")
		if utf8.RuneCountInString(text) >= leastRunes && !strings.HasSuffix(end, ":") && !strings.HasSuffix(end, "?") && len(notes) < maxGuessed {
			notes = append(notes, claim(text, ""))
		}
	}
	return notes
}
