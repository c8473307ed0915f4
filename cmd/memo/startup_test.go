package main

import (
	"strings"
	"testing"
)

const modulePath = "github.com/memo/memo/"

// Every hook pays for every package's initialization.
func TestNothingOfMemosOwnRunsBeforeMain(t *testing.T) {
	t.Parallel()
	ann := newPerson(t, t.TempDir())
	trace, err := ann.in(ann.dir, "GODEBUG=inittrace=1").command("--version").CombinedOutput()
	ann.must(err)
	ann.has(string(trace), "init os @")
	for line := range strings.Lines(string(trace)) {
		if strings.HasPrefix(line, "init main @") || strings.HasPrefix(line, "init "+modulePath) {
			t.Errorf("make this package's variables constant, or a once.Value: %s", line)
		}
	}
}
