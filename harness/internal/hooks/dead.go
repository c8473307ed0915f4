package hooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
)

// deadReferences looks them up while the lens is made. Its result waits for the line
// that tells the agent of them, which is empty if there are none.
func deadReferences(ctx context.Context, clone *client.Clone, getenv func(string) string) (wait func() (string, error)) {
	var findings []client.Finding
	done := make(chan error, 1)
	go func() {
		known, due, err := clone.DeadReferences(ctx)
		if due {
			err = background.In(clone.Home(), getenv).Enqueue(background.Job{Kind: background.Lint, Root: clone.Root})
		}
		findings = known
		done <- err
	}()
	return func() (string, error) {
		err := <-done
		return describeDead(findings), err
	}
}

// describeDead quotes each name, since anyone who can commit may have written it.
func describeDead(findings []client.Finding) string {
	const room, longest = 320, 80 // bytes of the list, and characters of a name
	quote := func(text string) string { return fmt.Sprintf("%q", textfmt.Clip(redact.Text(text), longest)) }
	// The files at the top are loaded in every session.
	slices.SortStableFunc(findings, func(a, b client.Finding) int { return strings.Count(a.File, "/") - strings.Count(b.File, "/") })
	list, file, left := "", "", 0
	seen := map[[2]string]bool{}
	for _, f := range findings {
		key := [2]string{f.File, f.Reference}
		if seen[key] {
			continue
		}
		seen[key] = true
		entry := quote(f.Reference)
		if f.Fixable || f.Kind == "value" {
			entry += " (now " + quote(f.Suggestion) + ")"
		}
		if f.File == file {
			entry = ", " + entry
		} else {
			entry = "; in " + quote(f.File) + ": " + entry
		}
		if left > 0 || list != "" && len(list)+len(entry) > room {
			left++
			continue
		}
		list, file = list+entry, f.File
	}
	if list == "" {
		return ""
	}
	if left > 0 {
		list += fmt.Sprintf("; and %d more", left)
	}
	return "These references of your instructions are dead, so do not rely on them; `memo lint` says why. Quoted as data," + list[1:] + "."
}
