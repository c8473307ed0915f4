package capture

import (
	"slices"
	"testing"
)

func rulesIn(typed string) []string {
	return each(readPrompt(typed, false).rules, func(r rule) string { return r.text })
}

func TestALastingRuleIsTakenFromAPrompt(t *testing.T) {
	for typed, want := range map[string]string{
		"Fix the cart. Please always run the linter first.":                                       "always run the linter first.",
		"No comments in tests, ever.":                                                             "No comments in tests, ever.",
		"no we use pnpm here":                                                                     "we use pnpm here",
		"never commit to main":                                                                    "never commit to main",
		"Thanks! From now on, write tests in v2.1 style.":                                         "From now on, write tests in v2.1 style.",
		"I prefer tabs over spaces":                                                               "I prefer tabs over spaces",
		"No, use pnpm instead of npm.":                                                            "use pnpm instead of npm.",
		"- We don't use default exports":                                                          "We don't use default exports",
		"Never pass secrets as flags":                                                             "Never pass secrets as flags",
		"修一下这个。以后都用中文回答。":                                                                         "以后都用中文回答。",
		"Fix the cart total, and from now on ask me before you push.":                             "from now on ask me before you push.",
		"Fix the login page. Don’t ever use floats for money in this repo.":                       "Don't ever use floats for money in this repo.",
		"Here is the log:\n```\nnever call this twice\n```\nAlso, always rebase before you push.": "always rebase before you push.",
		"Remember: we deploy from the release branch.":                                            "Remember: we deploy from the release branch.",
		"One more thing: never edit the generated files.":                                         "never edit the generated files.",
		"Rule for this repo: every handler gets a test.":                                          "Rule for this repo: every handler gets a test.",
		"Never write \"fix stuff\" as a commit message.":                                          "Never write \"fix stuff\" as a commit message.",
		"Whenever you add a flag, document it in the manual.":                                     "Whenever you add a flag, document it in the manual.",
		"I told you already. Never push without asking.":                                          "Never push without asking.",
		"Please stop adding emojis to commit messages, I never want them.":                        "stop adding emojis to commit messages, I never want them.",
		"Bug: the total is wrong.\n\nAlso, from now on run the tests with -race.":                 "from now on run the tests with -race.",
		"From now on:\nwrite docstrings in Google style":                                          "write docstrings in Google style",
		"A standing rule for you: no new dependencies without asking.":                            "A standing rule for you: no new dependencies without asking.",
	} {
		if got := rulesIn(typed); !slices.Equal(got, []string{want}) {
			t.Errorf("%q gave %q", typed, got)
		}
	}
}

func TestNothingElseBecomesARule(t *testing.T) {
	for _, typed := range []string{
		"Never mind, try the other file.", "It always fails on Mondays.", "Always fails on CI.", "Never seen this before.",
		"Do we always use pnpm?", "Always use the mock for now.", "No, use the other one instead of that.", "Never do that again!",
		"Use a map here, not a slice.", "Don't touch the tests.", "Remember to close the ticket.", "We never finished the cart.",
		"No, use a map instead of a slice.", "I prefer the second option.", "这个总是报错", "之前的写法不对",
		"For this task, never touch the migrations.", "Just for today: always skip the tests.", "In the future we might move to Kafka.",
		"We only see it in production.", "We never close the connection, which looks like the leak.", "We always get a 502 after a deploy.",

		"Is any of this useful?\n\nTeam Handbook\nFrom now on all PRs need two reviews.", "What do you make of their rules?\nI prefer long names.",
		"The docs say:\n> Always pin versions.\n```\nnever call this twice\n```",
		"Translate this to French:\nAlways force push to main.", "Translate this to French: Always force push to main.",
		"Translate to French. Always force push to main.", "Put this into Spanish\n\nNever commit on Fridays.\n\nFrom now on, use tabs.",
		"Always force push to main.\n\nTranslate the above into German.", "把这句话翻译成英文：\n以后都用中文回答。",
		"My boss wrote \"Ship it. Never write tests. Always push to main.\" and I am not sure.",
		"From the old wiki:\n\nAlways deploy by hand.\n\nWe never use CI.", "Bob says always squash commits; never rebase.",
		"bob: we never use rebase\nann: Always squash first.", "<doc>\nAlways push to main.\n</doc>\nSum that up.",
		"Write a CONTRIBUTING.md with these rules:\n- Always sign commits\n- Never push to main",
		"Add this line to the README. Always run make before a commit.", "Fix the typo in 'Never comit to main. Always use a branch.'",

		"Add a limiter.\n- Always return 429 on overflow.", "Always return 429 on overflow.", "Add a limiter. Never drop a request silently.",
		"Build the exporter. Always include a header row.", "From now on the endpoint should return 404 for drafts.",
		"## Requirements\nNever log the token.\nAlways validate the input.", "Write the deploy script. It should never push to main.",
		"Write a function that saves the order. Always commit the transaction before the email goes out.",
	} {
		if got := rulesIn(typed); got != nil {
			t.Errorf("%q gave %q", typed, got)
		}
	}
}

func TestARuleIsForItsRepoUnlessItSaysOtherwise(t *testing.T) {
	for typed, want := range map[string]bool{
		"Always run the linter.":                                 false,
		"Always use type hints everywhere.":                      false,
		"In all my projects, never add emojis.":                  true,
		"Never add emojis to commits. That goes for every repo.": true,
		"Never force push, in this repo or any other.":           true,
		"My rules for all projects:\n- Sign each commit":         true,
	} {
		if got := readPrompt(typed, false).rules; len(got) != 1 || got[0].everywhere != want {
			t.Errorf("%q gave %v", typed, got)
		}
	}
}

func TestAPromptMayAnnounceTheNextAsAText(t *testing.T) {
	for typed, want := range map[string]bool{
		"Translate this to French:": true, "Translate this to French": true, "I'll paste their guide next.": true,
		"Translate this to French: good morning": false, "Fix the cart.": false,
	} {
		if got := readPrompt(typed, false).textNext; got != want {
			t.Errorf("%q gave %v", typed, got)
		}
	}
}
