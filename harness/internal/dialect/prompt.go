package dialect

import "strings"

// MendRequest starts what memo asks at a stop. Most harnesses send that back as a prompt.
const MendRequest = "memo: your edits have made these notes stale."

// userWords returns a prompt without the harness's own text.
//
// Harnesses wrap their text in elements such as <task-notification> and
// <environment_context>, and add new ones with most releases. So any element that
// starts a line and has a dash or an underscore in its name is taken for one.
func userWords(prompt string) string {
	var words strings.Builder
	for rest := prompt; rest != ""; {
		if name := harnessTag(rest); name != "" {
			// The last closing tag counts, since the element may quote one.
			end := strings.LastIndex(rest, "</"+name+">")
			if end < 0 {
				break
			}
			rest = rest[end+len(name)+len("</>"):]
			continue
		}
		line, after, _ := strings.Cut(rest, "\n")
		if isHarnessNotice(line) {
			break
		}
		words.WriteString(line + "\n")
		rest = after
	}
	return strings.TrimSpace(words.String())
}

func harnessTag(text string) string {
	text, ok := strings.CutPrefix(strings.TrimLeft(text, " \t"), "<")
	end := strings.IndexFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && r != '-' && r != '_' })
	if !ok || end < 0 || !strings.ContainsAny(text[end:end+1], "> \n") {
		return ""
	}
	if name := text[:end]; strings.ContainsAny(name, "-_") || name == "channel" || name == "tick" {
		return name
	}
	return ""
}

func isHarnessNotice(line string) bool {
	for _, start := range []string{
		"Stop hook feedback:", "[Request interrupted", "[SYSTEM NOTIFICATION", "# AGENTS.md instructions", MendRequest,
		"This session is being continued from a previous conversation",
	} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}
