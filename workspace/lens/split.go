package lens

import "strings"

// Split cuts a lens's text where the standing notes end. They are the same for
// every task, so a prompt that starts with them can be cached. Both parts are
// empty if the lens has no notes.
func Split(text string) (standing, rest string) {
	if !strings.HasPrefix(text, preamble) {
		return "", ""
	}
	end := len(preamble)
	for line := range strings.Lines(text[end:]) {
		isHeading, isFooter := strings.HasPrefix(line, "## "), strings.Contains(line, " more left out: ") && !strings.Contains(line, `"`)
		if isFooter || isHeading && line != preferences.heading() && line != conventions.heading() {
			break
		}
		end += len(line)
	}
	return text[:end], text[end:]
}
