package main

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
)

func TestEveryHelpPageFitsAndNamesEachFlagsValue(t *testing.T) {
	t.Parallel()
	for _, command := range listCommands(newApp().Commands, listed{name: "memo"}) {
		command.HelpName = command.name
		text := helpText(command.Command)
		for line := range strings.SplitSeq(text, "\n") {
			if utf8.RuneCountInString(line) > helpWidth {
				t.Errorf("%s: this line is too long: %s", command.name, line)
			}
		}
		for _, flag := range command.Flags {
			want := "(?m)^  " + dashed(flag.Names()[0]) + "  "
			if flag.(cli.DocGenerationFlag).TakesValue() {
				want = "(?m)^  " + dashed(flag.Names()[0]) + " [A-Z]"
			}
			if !regexp.MustCompile(want).MatchString(text) {
				t.Errorf("%s: nothing matches %s in:\n%s", command.name, want, text)
			}
		}
	}
}
