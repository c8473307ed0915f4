package adopt

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/textfmt"
)

type markupPatterns struct{ inline, aside, code, label, tagLine, numbering, sentenceEnd, comment, script *regexp.Regexp }

var markup = once.Value[markupPatterns]{Make: func() markupPatterns {
	return markupPatterns{
		// Code comes first, so that nothing in it is taken for markup.
		inline: regexp.MustCompile("(`[^`]*`)" + `|\*\*([^\s*/].*?)\*\*|\B\*([\pL][^*]*[\pL.)])\*\B|\[\[(.+?)\]\]|` +
			`<!--.*?-->|~~.+?~~|\[!\[.*?\)\]\(.*?\)|!\[[^\]]*\]\(.*?\)|\[![A-Z]+\]| ?\[Task \d+\]|<br ?/?>|\[([^\[\]]+)\]\(([^)\s]+)[^)]*\)`),
		code:        regexp.MustCompile("(?s)```.*?```|`[^`]*`"),
		label:       regexp.MustCompile(`\n(\*\*[^*\n]{1,40}(?::\*\*|\*\*:))`),
		aside:       regexp.MustCompile(`(?i) \((?:see|details|cf|\d{4})[^()]*\)`),
		tagLine:     regexp.MustCompile(`(?m)^</?[\w-]+>$`),
		numbering:   regexp.MustCompile(`(?i)^(?:(?:step|adr)[ -]?\d+[\d.]*\s*[:.–—-]?|\d+[.):]|\d+(?:\.\d+)+\.?)\s+`),
		sentenceEnd: regexp.MustCompile(`[\pL\pN)` + "`" + `]{2}[.!?] +[\p{Lu}` + "`" + `]|。.`),
		script:      regexp.MustCompile("`(?:npm|pnpm|yarn|bun) (?:run )?([\\w:-]+)(?: -- [^`]*)?`"),
		comment:     regexp.MustCompile(`(?:^|\s+)#+\s+`),
	}
}}

// plain returns Markdown on one line, with no markup but backticks.
func plain(text string) string {
	// A mark that is never closed is searched to the end, so a wall of text goes in parts.
	parts := fitted(textfmt.OneLine(markup.Get().tagLine.ReplaceAllString(text, "")), maxWhole)
	for i := range parts {
		parts[i] = withoutMarkup(parts[i])
	}
	text = strings.Join(parts, " ")
	isDecoration := func(r rune) bool {
		return unicode.In(r, unicode.So, unicode.Variation_Selector, unicode.Cf, unicode.White_Space)
	}
	if strings.HasPrefix(text, "❌") { // it means "do not"
		return textfmt.OneLine(text)
	}
	return textfmt.OneLine(strings.TrimFunc(text, isDecoration))
}

func withoutMarkup(text string) string {
	inline := markup.Get().inline
	return inline.ReplaceAllStringFunc(text, func(marked string) string {
		m := inline.FindStringSubmatch(marked)
		code, bold, italic, wiki, label, target := m[1], m[2], m[3], m[4], m[5], m[6]
		switch {
		case strings.HasPrefix(marked, "<br"):
			return " "
		case label == "":
			return code + withoutMarkup(bold+italic) + wiki
		case target[0] == '#' || strings.Trim(label, "`") == strings.TrimPrefix(target, "./"):
			return withoutMarkup(label)
		}
		return withoutMarkup(label) + " (" + target + ")"
	})
}

// labelledLines cuts a paragraph before each line that starts with a bold label.
func labelledLines(text string) []string {
	return strings.Split(markup.Get().label.ReplaceAllString(text, "\x00$1"), "\x00")
}

// prose returns a text with a placeholder for each piece of code, whose words are no cues.
func prose(text string) string { return markup.Get().code.ReplaceAllString(text, "code") }

// title is plain for a heading.
func title(text string) string {
	return strings.TrimRight(markup.Get().numbering.ReplaceAllString(plain(text), ""), ":： ")
}

// shortened takes the asides out of a long label, unless they name code.
func shortened(label string) string {
	const long = 50
	if len(label) <= long {
		return label
	}
	return markup.Get().aside.ReplaceAllStringFunc(label, func(aside string) string {
		if namesCode(aside) {
			return aside
		}
		return ""
	})
}

// labelled puts a label, if there is one, before a text.
func labelled(label, text string) string {
	switch {
	case label == "" || text == "":
		return label + text
	case strings.HasPrefix(text, "```"):
		return label + "\n" + text
	case isFinished(label) || strings.HasSuffix(label, ":") || strings.HasSuffix(label, "："):
		return label + " " + text
	}
	return label + ": " + text
}

// series joins the parts of one point.
func series(parts []string) string {
	var text strings.Builder
	for i, part := range parts {
		switch {
		case i == 0:
		case strings.HasSuffix(parts[i-1], "```") || strings.HasPrefix(part, "```"):
			text.WriteString("\n")
		case isFinished(parts[i-1]) || strings.HasSuffix(parts[i-1], ":") || strings.HasSuffix(parts[i-1], ";"):
			text.WriteString(" ")
		default:
			text.WriteString("; ")
		}
		text.WriteString(part)
	}
	return text.String()
}

func isFinished(text string) bool {
	return strings.TrimRight(text, ".!?。！？") != text
}

func sentences(text string) (all []string) {
	start := 0
	for _, at := range markup.Get().sentenceEnd.FindAllStringIndex(text, -1) {
		end := at[0] + strings.LastIndexAny(text[at[0]:at[1]], " 。")
		if text[end] != ' ' {
			end += len("。")
		}
		if strings.Count(text[start:end], "`")%2 == 0 {
			all, start = append(all, strings.TrimSpace(text[start:end])), end
		}
	}
	return append(all, strings.TrimSpace(text[start:]))
}

// countWords takes two characters for a word in the scripts that have no spaces.
func countWords(text string) (n int) {
	for word := range strings.FieldsSeq(text) {
		unspaced := 0
		for _, r := range word {
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				unspaced++
			}
		}
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			n += max(unspaced/2, 1)
		}
	}
	return n
}

// named returns what in a point's text is spelled like a path or a symbol.
func named(text string) (found []refs.Ref) {
	for _, b := range markdown.Parse(text).Blocks {
		found = append(found, refs.In(b)...)
	}
	return found
}

// codeText returns commands as a phrase and a short example as it is. It is empty for
// a drawing or a listing, which would be no note.
func codeText(b *markdown.Block) string {
	const maxCommands, maxExample = 12, 4
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(b.Text, "\\\n", " ")), "\n")
	switch {
	case b.Language == "mermaid" || strings.ContainsAny(b.Text, "─│┌└├═") || len(refs.In(b)) > 0:
		return ""
	case !isShell(b) && len(lines) <= maxExample:
		return "```" + b.Language + "\n" + strings.TrimSpace(b.Text) + "\n```"
	case !isShell(b):
		return ""
	}
	var commands []string
	above := ""
	for _, line := range lines {
		parts := append(markup.Get().comment.Split(strings.TrimSpace(line), 2), "")
		command, comment := textfmt.OneLine(strings.TrimPrefix(parts[0], "$ ")), parts[1]
		switch {
		case command == "":
			above = comment
			continue
		case comment != "":
			comment = " (" + comment + ")"
		}
		commands, above = append(commands, labelled(above, "`"+command+"`"+comment)), ""
	}
	if len(commands) > maxCommands {
		return ""
	}
	return series(commands)
}

func isShell(b *markdown.Block) bool {
	switch b.Language {
	case "sh", "bash", "shell", "zsh", "fish", "powershell", "pwsh":
		return true
	}
	return b.Language == "" && cues.Get().command.MatchString(b.Text)
}
