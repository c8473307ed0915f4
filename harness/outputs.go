package harness

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/compress"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/harness/internal/recall"
	"github.com/memo/memo/internal/textfmt"
)

// Output is what a command printed.
type Output struct {
	Command  string
	Text     string
	Failed   bool // the command is known to have failed
	ForModel bool // a model reads it, so it counts in the clone's stats
}

// MaxOutput is the most bytes that [Compress] shortens, so a caller need hold no more.
const MaxOutput = compress.MaxBytes

// Compress shortens an output, and keeps its original for [Recall]. It reports false
// if the output is better left whole.
func Compress(ctx context.Context, options client.Options, output Output) (short string, ok bool) {
	dir, err := withDefaults(&options)
	id := recall.NewID()
	if short, ok = compress.Shorten(output.Command, output.Text, id); !ok {
		return "", false
	}
	if err == nil {
		err = recall.In(dir).Put(id, output.Text)
	}
	if err != nil {
		options.Notice("the output is left whole, since its original cannot be kept: " + err.Error())
		return "", false
	}
	// The exit code may be unknown, so credit only the least that a model would be shown.
	shown := dialect.ClaudeFailureLimit
	if len(output.Text) > dialect.ClaudeOutputLimit && !output.Failed {
		shown = dialect.ClaudePreviewLimit
	}
	if output.ForModel {
		count(ctx, options, meter.Shortened(output.Text, shown, short))
	}
	return short, true
}

// Recalling chooses lines of an output's original.
type Recalling struct {
	ID          string
	First, Last int            // counted from 1; zero leaves that end open
	Pattern     *regexp.Regexp // if set, only the lines that match it, numbered
	ForModel    bool           // as in [Output]
}

// Recall returns the original of an output that memo shortened, with its secrets
// redacted.
func Recall(ctx context.Context, options client.Options, r Recalling) (string, error) {
	dir, err := withDefaults(&options)
	if err != nil {
		return "", err
	}
	original, err := recall.In(dir).Get(r.ID)
	if err != nil {
		return "", err
	}
	chosen, err := r.choose(original)
	if err == nil && r.ForModel {
		count(ctx, options, meter.Tally{Recalled: meter.TokensIn(chosen, dialect.ClaudeOutputLimit)})
	}
	return chosen, err
}

func (r Recalling) choose(original string) (string, error) {
	var chosen strings.Builder
	n := 0
	for line := range strings.Lines(original) {
		switch n++; {
		case n < r.First, r.Last > 0 && n > r.Last:
		case r.Pattern == nil:
			chosen.WriteString(line)
		case r.Pattern.MatchString(strings.TrimRight(line, "\r\n")):
			fmt.Fprintf(&chosen, "%d:%s", n, line)
		}
	}
	if chosen.Len() == 0 {
		return "", fmt.Errorf("none of its %s is chosen", textfmt.Count(n, "line"))
	}
	return chosen.String(), nil
}

func count(ctx context.Context, options client.Options, tally meter.Tally) {
	clone, err := client.Locate(options)
	if err != nil || !clone.Joined {
		return
	}
	_, session, _ := dialect.ShellCaller(options.Getenv, false)
	if err := meter.BalanceOf(clone).Add(ctx, meter.Ledgers(clone.Home()).Model(session), tally); err != nil {
		options.Notice("`memo stats` will miss this: " + err.Error())
	}
}
