package capture

import (
	"slices"
	"testing"
)

func TestOnlyLastingRulesAreTakenFromAPrompt(t *testing.T) {
	for prompt, want := range map[string]string{
		"Fix the cart. Please always run the linter first.": "always run the linter first.",
		"never commit to main":                              "never commit to main",
		"Thanks! From now on, write tests in v2.1 style.":   "From now on, write tests in v2.1 style.",
		"I prefer tabs over spaces":                         "I prefer tabs over spaces",
		"No, use pnpm instead of npm.":                      "use pnpm instead of npm.",
		"- We don't use default exports":                    "We don't use default exports",
		"Never pass secrets as flags":                       "Never pass secrets as flags",
		"修一下这个。以后都用中文回答。":                                   "以后都用中文回答。",
	} {
		if got := rulesIn(prompt); !slices.Equal(got, []string{want}) {
			t.Errorf("%q gave %q", prompt, got)
		}
	}
	for _, prompt := range []string{
		"Never mind, try the other file.", "It always fails on Mondays.", "Always fails on CI.", "Never seen this before.",
		"Do we always use pnpm?", "Always use the mock for now.", "No, use the other one instead of that.", "Never do that again!",
		"Use a map here, not a slice.", "Don't touch the tests.", "Remember to close the ticket.", "We never finished the cart.",
		"The docs say:\n> Always pin versions.\n```\nnever call this twice\n```", "这个总是报错", "之前的写法不对",
	} {
		if got := rulesIn(prompt); got != nil {
			t.Errorf("%q gave %q", prompt, got)
		}
	}
}
