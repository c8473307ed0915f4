package capture

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestEachWordingIsTakenForWhatItMeans(t *testing.T) {
	ends := func(line string) bool {
		typed, older, _ := strings.Cut(line, "|")
		p := readPrompt(typed, false)
		return slices.ContainsFunc(p.withdrawn, func(text string) bool { return withdraws(text, older) }) ||
			slices.ContainsFunc(p.rules, func(r rule) bool { return r.replaces(older) })
	}
	concludes := func(asked string, messages ...string) bool {
		e := exchange{asked: asked, messages: messages, replied: true, worked: true, edited: true}
		return len(e.outcome(true).conclusion) > 0
	}
	leavesWork := func(line string) bool { return len(readMessage("The parser works.\n\n"+line, true).remaining) > 0 }
	checks := map[string]func(string) bool{
		"rule":      func(line string) bool { return len(rulesIn(line)) == 1 },
		"no rule":   func(line string) bool { return len(rulesIn(line)) == 0 },
		"withdraws": ends,
		"leaves":    func(line string) bool { return !ends(line) },
		"conclusion": func(line string) bool {
			return concludes("look at uploads", line, "Done.") && concludes("look at uploads", "Fixed. "+line)
		},
		"no conclusion": func(line string) bool {
			return !concludes("add a flag", line, "Done.") && !concludes("add a flag", line)
		},
		"retracts":        retraction.in,
		"stands":          func(line string) bool { return !retraction.in(line) },
		"remains":         leavesWork,
		"nothing remains": func(line string) bool { return !leavesWork(line) },
	}
	archive, err := txtar.ParseFile("testdata/wordings.txtar")
	if err != nil || len(archive.Files) != len(checks) {
		t.Fatalf("want a part for each check: %v", err)
	}
	for _, part := range archive.Files {
		for line := range strings.Lines(string(part.Data)) {
			if line = strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"); !checks[part.Name](line) {
				t.Errorf("%s: %q", part.Name, line)
			}
		}
	}
}
