package main

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/memo/memo/internal/tokens"
	"github.com/memo/memo/workspace"
)

func TestAFailureIsShownAsOneHoweverManyTestsPassed(t *testing.T) {
	s := joined(t).session("s1")
	passes := strings.TrimSuffix(passingTests, "PASS\nok  \tshop\t0.1s\n")
	for _, c := range []struct {
		command, output string
		status          int
	}{
		{"go test ./cmd/nope", "stat ./cmd/nope: directory not found", 1},
		{"pytest", "9 passed, 1 error", 2},
		{"cargo test", "", 137},
	} {
		for _, before := range []string{"", passes} {
			got := s.feed(before+c.output, "compress", "--command", c.command, "--exit-code", fmt.Sprint(c.status))
			s.has(got, fmt.Sprintf("Failed with exit code %d\n%s", c.status, c.output))
			s.has(strings.ToLower(strings.Replace(got, c.output, "", 1)), "!pass")
		}
		s.bash(c.command, c.output, c.status)
	}
	s.end()
	s.has(s.texts(workspace.Observation), "exit code 1", "exit code 2", "exit code 137", "!` passed")
}

func TestNoCharacterIsCutInTwo(t *testing.T) {
	s := joined(t).session("s1")
	for _, start := range []string{"", "a", "ab"} {
		long := start + strings.Repeat("가", 20000)
		lines := s.feed(long+"\n"+strings.Repeat(passingTests, 10), "compress", "--command", "go test -v")
		document := s.feed(`["`+long+`"]`, "compress", "--command", "curl localhost")
		s.has(lines, long, "memo recall")
		s.has(document, "가", "memo recall")
		s.has(s.run("recall", recallID(document)), long)
		s.bash("make "+long, long, 1)
		s.prompt(long)
		s.says(long)
		// JSON turns half a character into U+FFFD.
		all := lines + document + s.start("compact").told()
		s.end()
		if all += s.run("list", "--json"); !utf8.ValidString(all) || strings.ContainsRune(all, utf8.RuneError) || strings.Contains(all, `\ufffd`) {
			t.Errorf("after %q a character was cut", start)
		}
	}
}

func TestAHundredMegabytesSaveNoMoreThanTheHarnessShows(t *testing.T) {
	ann := joined(t)
	output := strings.Repeat("--- PASS: TestTotal/"+strings.Repeat("with_a_coupon/", 70)+" (0.00s)\n", 100_000)
	short := ann.feed(output, "compress", "--command", "go test -v")
	saved := decoded[tokenStats](ann, "stats").TokensSaved
	if most := int64(tokens.Estimate(output[:28_000])); saved > most {
		t.Errorf("%d tokens are credited, of at most %d", saved, most)
	}
	ann.run("recall", recallID(short))
	if after := decoded[tokenStats](ann, "stats").TokensSaved; after >= min(saved, 0) {
		t.Errorf("reading the original took the savings from %d to %d", saved, after)
	}
}
