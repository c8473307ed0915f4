package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/memo/memo/harness"
	"github.com/memo/memo/internal/tokens"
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
			got := s.feed(before+c.output, "compress", "--command", "go test -v && "+c.command, "--exit-code", fmt.Sprint(c.status))
			s.has(got, fmt.Sprintf("Failed with exit code %d\n%s", c.status, c.output))
			s.has(strings.ToLower(strings.Replace(got, c.output, "", 1)), "!pass")
		}
		s.bash(c.command, c.output, c.status)
	}
	s.has(s.start("compact").told(), "exit code 1", "exit code 2", "exit code 137", "!` passed")
}

func TestNoCharacterIsCutInTwo(t *testing.T) {
	s := joined(t).session("s1")
	for _, start := range []string{"", "a", "ab"} {
		long := start + strings.Repeat("가", 20000)
		lines := s.feed(long+"\n"+strings.Repeat(passingTests, 10), "compress", "--command", "go test -v")
		s.has(lines, long, "memo recall")
		s.has(s.run("recall", recallID(lines)), long)
		s.bash("make "+long, long, 1)
		s.prompt(long)
		s.says(long)
		// JSON turns half a character into U+FFFD.
		all := lines + s.start("compact").told()
		s.end()
		if all += s.run("list", "--json"); !utf8.ValidString(all) || strings.ContainsRune(all, utf8.RuneError) || strings.Contains(all, `\ufffd`) {
			t.Errorf("after %q a character was cut", start)
		}
	}
}

func TestALongOutputSavesNoMoreThanTheHarnessShows(t *testing.T) {
	ann := joined(t)
	output := strings.Repeat(passingTests, 100)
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

func numbered(n int, format string) (lines string) {
	for i := range n {
		lines += fmt.Sprintf(format, i)
	}
	return lines
}

func TestDataIsNeverShortened(t *testing.T) {
	s := joined(t).session("s1")
	findings := "[" + numbered(7, `{"severity":1,"message":"`+strings.Repeat("long ", 300)+`%d"},`) + `{"severity":2,"message":"x is not defined"}]`
	files := " create mode 100644 .env\n" + numbered(40, " create mode 100644 src/%d.ts\n") + " delete mode 100644 src/auth.ts\n"
	for command, output := range map[string]string{
		"npx eslint -f json .":        findings,
		"gh api issues/1/comments":    "[" + numbered(12, `{"id":%d,"body":"`+strings.Repeat("a remark ", 200)+`"},`) + "{}]",
		"git commit -m 'Add it'":      "[main 1a2b3c4] Add it\n" + files,
		"git pull":                    "Fast-forward\n" + numbered(40, " src/%d.ts | 2 +-\n") + files,
		"npm run chart":               numbered(40, "%02d:00 ██████░░░░ 60%%\n"),
		"make rows":                   strings.Repeat("0,0,0\n", 500),
		"go test -v && ./old-logs.sh": passingTests,
	} {
		s.none(s.bash(command, output, 0).HookSpecificOutput.UpdatedToolOutput.Stdout)
		if got := s.feed(output, "compress", "--command", command); got != output {
			t.Errorf("the output of %s became:\n%s", command, got)
		}
	}
}

func TestATickThatIsNoTestStays(t *testing.T) {
	s := joined(t).session("s1")
	tests := numbered(30, "    ✓ adds item %d (2 ms)\n")
	for _, tick := range []string{"✓ Compiled with 3 warnings\n", "    ✓ Compiled with 3 warnings\n"} {
		short := s.bash("npm test", tests+tick+tests+"Tests:       60 passed, 60 total\n", 0).HookSpecificOutput.UpdatedToolOutput.Stdout
		s.has(short, tick, "60 passed", "!adds item")
	}
}

func TestOutputIsWholeWhenItsOriginalCannotBeKept(t *testing.T) {
	s := joined(t).session("s1")
	s.must(os.WriteFile(filepath.Join(s.memoHome(), "recall"), nil, 0o600)) // where the folder belongs
	s.none(s.bash("go test -v", passingTests, 0).HookSpecificOutput.UpdatedToolOutput.Stdout)
	if got := s.feed(passingTests, "compress", "--command", "go test -v"); got != passingTests {
		t.Errorf("got:\n%s", got)
	}
}

// The rest of the input is held back until its start has come out, which only a
// program that streams can do.
func TestOutputOverTheLimitStreamsThrough(t *testing.T) {
	ann := joined(t)
	for _, piece := range []string{passingTests, "one line ", "\x00\xff\r"} {
		half := strings.Repeat(piece, harness.MaxOutput/len(piece)+1)
		cmd := ann.command("compress", "--command", "go test -v")
		rest, release := io.Pipe()
		cmd.Stdin = io.MultiReader(strings.NewReader(half), rest)
		out, err := cmd.StdoutPipe()
		ann.must(errors.Join(err, cmd.Start()))
		first := make([]byte, len(half))
		_, err = io.ReadFull(out, first)
		ann.must(err)
		go func() {
			_, err := io.WriteString(release, half)
			release.CloseWithError(err)
		}()
		second, err := io.ReadAll(out)
		ann.must(errors.Join(err, cmd.Wait()))
		if string(first) != half || string(second) != half {
			t.Errorf("repeats of %.20q were changed", piece)
		}
	}
}

func TestAHookLeavesAHugeOutputAlone(t *testing.T) {
	s := joined(t).session("s1")
	huge, saved := strings.Repeat(passingTests, 2000), filepath.Join(t.TempDir(), "output.txt")
	s.must(os.WriteFile(saved, []byte(huge), 0o600))
	for _, response := range []object{{"stdout": passingTests, "persistedOutputPath": saved}, {"stdout": huge}} {
		s.none(s.use("Bash", object{"command": "go test -v"}, "", response).HookSpecificOutput.UpdatedToolOutput.Stdout)
	}
	s.has(s.hookLog(), "its payload is over 16 MiB")
}
