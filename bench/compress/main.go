// Command compress reports how much of the logs that ./record made is kept from the
// model by memo's hooks under Claude Code, and whether every needed line still reaches it.
package main

import (
	"encoding/json"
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
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/internal/tokens"
)

type object = map[string]any

// How many characters Claude Code shows its model.
const (
	shownOfSuccess = 30_000
	shownOfOverrun = 2_000 // of a success that is longer
	shownOfFailure = 10_000
)

// The truth shares no code with the filters. A line is needed if it speaks of trouble
// and is not a passed test's name, or if it is a part of a diagnostic or of git's file list.
var (
	trouble  = regexp.MustCompile(`(?i)error|\bwarn|\bfail|panic|not ok|✖|✕|×|expected|actual|\bgot\b|\bwant\b|deprecat`)
	innocent = regexp.MustCompile(`^\s*(✓|✔|▶|ok |--- PASS|=== (RUN|PAUSE|CONT)|# Subtest)|\.\.\. ok$| PASSED |^test\w+ \(.*\)$`)
	detail   = regexp.MustCompile(`^\s*(>? *\d* *\||[~^]+$|--> |= (help|note):|at \S.*:\d+|File ".*", line |E  |[-+] |(create|delete) mode |\S+ +\| +(\d|Bin))`)
)

var testRunners = []string{"cargo", "go-test", "jest", "mocha", "node-test", "pytest", "tape", "unittest", "vitest"}

// A total counts tokens before and after, and needed lines.
type total struct{ logs, before, after, needed, lost int }

func (t total) plus(u total) total {
	return total{t.logs + u.logs, t.before + u.before, t.after + u.after, t.needed + u.needed, t.lost + u.lost}
}

func (t total) percent() float64 { return 100 - 100*float64(t.after)/float64(t.before) }

func (t total) saved() string {
	if t.logs == 0 {
		return ""
	}
	return fmt.Sprintf("%s → %s (%.0f%%)", report.Count(t.before), report.Count(t.after), t.percent())
}

func (t total) kept() string { return report.OutOf(t.needed-t.lost, t.needed) }

// A result is one log's.
type result struct {
	total
	tool           string
	passed, unseen bool
}

func measure(box *sandbox.Box, path string) result {
	header, output, _ := strings.Cut(string(must.Get(os.ReadFile(path))), "\n")
	status, command, _ := strings.Cut(header, " ")
	name := strings.Split(filepath.Base(path), ".")
	r := result{tool: name[0], passed: status == "0", unseen: strings.HasPrefix(name[1], "unseen")}
	shown, replacement := throughHook(box, command, status, output)
	r.logs, r.before, r.after = 1, tokens.Estimate(shown), tokens.Estimate(shown)
	if replacement != "" {
		r.after = tokens.Estimate(replacement)
	} else { // what no hook shortens, a pipe may
		replacement = box.Run(output, "memo", "compress", "--command", command)
	}
	// Each needed line must be there as often as it was.
	left := map[string]int{}
	for line := range strings.Lines(textfmt.Plain(replacement)) {
		left[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(textfmt.Plain(output)) {
		if line = strings.TrimSpace(line); detail.MatchString(line) || trouble.MatchString(line) && !innocent.MatchString(line) {
			r.needed++
			if left[line]--; left[line] < 0 {
				r.lost++
				fmt.Fprintf(os.Stderr, "%s loses: %s\n", filepath.Base(path), line)
			}
		}
	}
	return r
}

// throughHook sends memo the event that Claude Code would. It returns what the model
// is shown without memo, and what the hook puts in its place, if anything.
func throughHook(box *sandbox.Box, command, status, output string) (shown, replacement string) {
	event, shown := "PostToolUse", textfmt.Head(output, shownOfSuccess)
	payload := object{"session_id": "bench", "cwd": box.Repo, "tool_name": "Bash", "tool_input": object{"command": command}}
	switch {
	case status != "0":
		event, shown = "PostToolUseFailure", textfmt.Head(output, shownOfFailure)
		payload["error"] = "Exit code " + status + "\n" + shown
	case shown != output:
		box.Write("../saved.txt", output)
		payload["tool_response"] = object{"stdout": shown, "persistedOutputPath": filepath.Join(box.Dir, "saved.txt")}
		shown = textfmt.Head(output, shownOfOverrun)
	default:
		payload["tool_response"] = object{"stdout": output}
	}
	var reply struct {
		HookSpecificOutput struct{ UpdatedToolOutput struct{ Stdout string } }
	}
	if text := box.Run(must.JSON(payload), "memo", "hook", event, "--harness", "claude"); text != "" {
		must.Do(json.Unmarshal([]byte(text), &reply))
	}
	return shown, reply.HookSpecificOutput.UpdatedToolOutput.Stdout
}

func main() { setup.Main(run) }

func run() {
	logs := setup.Cached("tool-logs", func(dir string) { setup.Tool("bench/compress/record", dir) })
	setup.Ready()
	box := sandbox.New("")
	defer box.Remove()
	box.Git("commit", "-q", "--allow-empty", "-m", "Start")
	box.Memo("init", "--harness", "claude")
	byTool := map[string][]result{}
	var all []result
	for _, path := range must.Get(filepath.Glob(filepath.Join(logs, "*.log"))) {
		r := measure(box, path)
		byTool[r.tool], all = append(byTool[r.tool], r), append(all, r)
	}
	must.Hold(len(all) > 0, "%s has no logs", logs)

	report.Table("Tool", "Logs", "Commands that passed: tokens (saved)", "With those that failed", "Needed lines kept")
	var percents []float64
	for _, tool := range slices.Sorted(maps.Keys(byTool)) {
		percents = append(percents, row(tool, byTool[tool]).percent())
	}
	whole := row("all", all)
	row("of those, unseen †", only(all, func(r result) bool { return r.unseen }))
	slices.Sort(percents)
	median := (percents[(len(percents)-1)/2] + percents[len(percents)/2]) / 2

	runs := only(all, func(r result) bool { return r.passed && slices.Contains(testRunners, r.tool) })
	unseenRuns := sum(only(runs, func(r result) bool { return r.unseen }))
	report.Table("Target", "Result", "Met")
	report.Row("Passing test runs lose at least 85%", sum(runs).saved(), report.Met(sum(runs).percent() >= 85))
	report.Row("So do the unseen ones †", unseenRuns.saved(), report.Met(unseenRuns.percent() >= 85))
	report.Row("Every needed line is kept", whole.kept(), report.Met(whole.lost == 0))
	report.Headline(fmt.Sprintf("Tokens that the hooks cut from the output of %d tools, failures included", len(byTool)),
		fmt.Sprintf("%.0f%%", whole.percent()), fmt.Sprintf("%.0f%% for the median tool; %.0f%% of passing test runs", median, sum(runs).percent()))
}

func row(name string, results []result) total {
	both := sum(results)
	report.Row(name, both.logs, sum(only(results, func(r result) bool { return r.passed })).saved(), both.saved(), both.kept())
	return both
}

func only(results []result, wanted func(result) bool) []result {
	return slices.DeleteFunc(slices.Clone(results), func(r result) bool { return !wanted(r) })
}

func sum(results []result) (t total) {
	for _, r := range results {
		t = t.plus(r.total)
	}
	return t
}
