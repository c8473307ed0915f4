// Command compress reports how much memo shortens the logs that ./record made, and
// whether every error and warning line is kept.
package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/internal/tokens"
)

// The truth shares no code with the filters: a line with one of these words,
// unless it is a passing test's name, a file's name or a stack frame.
var (
	colour   = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	trouble  = regexp.MustCompile(`(?i)error|\bwarn|\bfail|panic|not ok|✖|✕|×|expected|actual|\bgot\b|\bwant\b`)
	innocent = regexp.MustCompile(`^\s*(✓|✔|ok |--- PASS|=== RUN|# Subtest|at |create mode|\S+ +\| +\d)|\.\.\. ok$| PASSED |^test\w+ \(.*\)$|\(node:\S+\)$`)
)

type total struct{ logs, before, after, troubles, lost int }

func (t *total) add(u total) {
	*t = total{t.logs + u.logs, t.before + u.before, t.after + u.after, t.troubles + u.troubles, t.lost + u.lost}
}

func (t *total) saved() string {
	if t.logs == 0 {
		return ""
	}
	return fmt.Sprintf("%s → %s (%.0f%%)", report.Count(t.before), report.Count(t.after), t.percent())
}

func (t *total) percent() float64 { return 100 - 100*float64(t.after)/float64(t.before) }

func (t *total) kept() string { return report.OutOf(t.troubles-t.lost, t.troubles) }

func measure(box *sandbox.Box, path string) (t total, passed bool) {
	header, output, _ := strings.Cut(string(must.Get(os.ReadFile(path))), "\n")
	status, command, _ := strings.Cut(header, " ")
	short := box.Run(output, "memo", "compress", "--command", command)
	t = total{logs: 1, before: tokens.Estimate(output), after: tokens.Estimate(short)}
	short = colour.ReplaceAllString(short, "")
	for line := range strings.Lines(colour.ReplaceAllString(output, "")) {
		if line = strings.TrimSpace(line); trouble.MatchString(line) && !innocent.MatchString(line) {
			if t.troubles++; !strings.Contains(short, line) {
				t.lost++
				fmt.Fprintf(os.Stderr, "%s loses: %s\n", filepath.Base(path), line)
			}
		}
	}
	return t, status == "0"
}

func main() { setup.Main(run) }

func run() {
	logs := setup.Cached("logs", func(dir string) { setup.Tool("bench/compress/record", dir) })
	setup.Ready()
	box := sandbox.New("")
	defer box.Remove()
	const all = "~all" // sorts last
	rows := map[string]map[bool]*total{}
	for _, path := range must.Get(filepath.Glob(filepath.Join(logs, "*.log"))) {
		t, passed := measure(box, path)
		tool, _, _ := strings.Cut(filepath.Base(path), ".")
		for _, name := range []string{tool, all} {
			if rows[name] == nil {
				rows[name] = map[bool]*total{true: {}, false: {}}
			}
			rows[name][passed].add(t)
		}
	}
	must.Hold(len(rows) > 0, "%s has no logs", logs)
	report.Table("Tool", "Logs", "Passing: tokens (saved)", "Failing", "Both", "Error and warning lines kept")
	var both total
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		both = *rows[name][true]
		both.add(*rows[name][false])
		report.Row(strings.TrimPrefix(name, "~"), both.logs, rows[name][true].saved(), rows[name][false].saved(), both.saved(), both.kept())
	}
	report.Table("Target", "Met")
	report.Row("At least 85% fewer tokens in all", report.Met(both.percent() >= 85))
	report.Row("Every error and warning line kept", report.Met(both.lost == 0))
	report.Headline(fmt.Sprintf("Tokens cut from the output of %d tools", len(rows)-1), fmt.Sprintf("%.0f%%", both.percent()), both.kept()+" error and warning lines kept")
}
