package capture

import "testing"

func TestANewerRuleReplacesOnlyOneOnItsSubject(t *testing.T) {
	for _, tt := range []struct {
		older, newer string
		want         bool
	}{
		{"I prefer tabs over spaces.", "I prefer spaces over tabs.", true},
		{"I prefer tabs.", "From now on, indent with 4 spaces.", true},
		{"Always use pnpm.", "We only use yarn here.", true},
		{"Always use npm for installs.", "From now on use pnpm, not npm.", true},
		{"Always add semicolons.", "Never add semicolons.", true},
		{"Never push to main.", "From now on you can push to main.", true},
		{"Always use zap for logging.", "Use slog for logging from now on.", true},
		{"Always keep lines under 80 characters.", "From now on, keep lines under 120 characters.", true},
		{"Always answer in English.", "From now on answer in German.", true},
		{"I prefer single quotes.", "I prefer double quotes.", true},
		{"I prefer relative imports.", "I prefer absolute imports.", true},
		{"Always squash before merging.", "Never squash before merging.", true},
		{"Always use moment for dates.", "From now on use date-fns for dates.", true},
		{"Always write commit messages in the past tense.", "From now on write commit messages in the imperative.", true},
		{"Always run the tests before a commit.", "From now on, don't run the tests before committing, CI does that.", true},
		{"Always put tests in a __tests__ folder.", "From now on put tests next to the source file.", true},

		{"Always run the linter before a commit.", "Always run the tests before a commit.", false},
		{"Never push to main.", "Always run the tests before you push to main.", false},
		{"I prefer tabs over spaces.", "Always use spaces in YAML files.", false},
		{"Always use tabs for Go.", "Always use spaces for Python.", false},
		{"Never use floats for money.", "Always use floats for coordinates.", false},
		{"Always use pnpm.", "Always use TypeScript.", false},
		{"Never force push.", "Always push after a commit.", false},
		{"Never commit secrets.", "Never commit to main.", false},
		{"Always write commit messages in English.", "Always write commit messages in the imperative.", false},
		{"Keep functions under 40 lines.", "Keep files under 400 lines.", false},
	} {
		if got := replaces(tt.newer, tt.older); got != tt.want {
			t.Errorf("%q after %q gave %v", tt.newer, tt.older, got)
		}
	}
}
