package compress

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/internal/textfmt"
)

var update = flag.Bool("update", false, "write what is shown of each recorded log to its .shown file")

// A recording is a log that bench/compress/record-samples made.
type recording struct{ name, command, output string }

func recordings(t *testing.T, filter string) (all []recording) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/" + filter + ".*.log")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		header, output, _ := strings.Cut(string(data), "\n")
		_, command, _ := strings.Cut(header, " ")
		all = append(all, recording{strings.TrimSuffix(path, ".log"), command, output})
	}
	if all == nil {
		t.Fatalf("%s has no log of its real tool; add one with bench/compress/record-samples", filter)
	}
	return all
}

// shown is Shorten without its thresholds and its note.
func shown(command, output string) string {
	return filtered(command, output, calledFor(command, filters())).String()
}

func TestEveryFilterShortensALogOfItsRealTool(t *testing.T) {
	for _, f := range filters() {
		if !slices.ContainsFunc(recordings(t, f.name), func(r recording) bool {
			_, ok := shorten(r.command, r.output, "ID", []filter{f})
			return ok
		}) {
			t.Errorf("%s shortens none of its logs", f.name)
		}
	}
}

func TestWhatIsShownOfRecordedLogs(t *testing.T) {
	for _, r := range recordings(t, "*") {
		got := shown(r.command, r.output)
		if *update {
			if err := os.WriteFile(r.name+".shown", []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(r.name + ".shown"); got != string(want) {
			t.Errorf("%s (%v) shows:\n%s", r.name, err, got)
		}
		if alone := shown("", r.output); alone != got {
			t.Errorf("without its command, %s shows:\n%s", r.name, alone)
		}
		if strings.Contains(r.output, "\r") {
			continue
		}
		for _, ending := range []string{"\r\n", "\x1b[0m\n"} {
			dressed := shown(r.command, "\uFEFF"+strings.ReplaceAll(r.output, "\n", ending))
			if strings.NewReplacer("\r", "", "\uFEFF", "").Replace(textfmt.Plain(dressed)) != textfmt.Plain(got) {
				t.Errorf("with a BOM and lines that end in %q, %s shows:\n%s", ending, r.name, dressed)
			}
		}
	}
}

// The samples' tests print these, some in the very shape of a runner's own lines.
func TestWhatTestsPrintedStays(t *testing.T) {
	printed := starts(`(?i).*(inner|TestLogged|deprecated|3 warnings|seeded 40|rows were skipped|loading \.|retry|int tax|let tax|help:|\.env|fridge)`)
	for _, r := range recordings(t, "*") {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(r.output)), func(line string) bool { return !printed(line) })
		if got := shown(r.command, r.output); !hasInOrder(got, lines) {
			t.Errorf("%s loses some of %q:\n%s", r.name, lines, got)
		}
	}
}

func hasInOrder(text string, lines []string) bool {
	for line := range strings.Lines(text) {
		if len(lines) > 0 && line == lines[0] {
			lines = lines[1:]
		}
	}
	return len(lines) == 0
}

// foreign are lines of data and of scripts. Many are near misses of routine lines.
var foreign = []string{
	"the kettle is on", "error: no room", "WARNING old flag", "✓ Compiled with 3 warnings", "✔ Logged in", "✓ seeded 40 rows",
	"ok computer", "PASS the salt", "okay 3", "# a comment", "loading ... ok", "....", "---", "Compiling the report", "Collecting the rent now",
	"Downloading the internet", "plugins: none", "10% ███░░░░░░░", "20% ██████░░░░", "[=====>    ] 5/10", "create mode 100644 .env",
	"a.go | 3 ++-", "at run (node_modules/a/b.js:3:4)", `File "/usr/lib/python3/a.py", line 5, in run`, "3 | int c;", "|     ^~~",
	`{"id": 7, "error": null}`, "a,b,c", "trailing space  ", "\x1b[31mred\x1b[0m", "가나다\xff\x00", "(use \"git add\" to track)",
}

func TestForeignLinesSurviveAnywhereInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, r := range recordings(t, "*") {
		for range 40 {
			lines := slices.Collect(strings.Lines(r.output))
			var spliced []string
			for at := random.IntN(len(lines)); at < len(lines); at += 1 + random.IntN(len(lines)) {
				line := strings.Repeat(" ", random.IntN(7)) + foreign[random.IntN(len(foreign))] + "\n"
				copies := slices.Repeat([]string{line}, 1+random.IntN(4)/3*5)
				lines, spliced = slices.Insert(lines, at, copies...), append(spliced, copies...)
				at += len(copies)
			}
			input := strings.Join(lines, "")
			for _, command := range []string{r.command, ""} {
				got := shown(command, input)
				if !hasInOrder(got, spliced) {
					t.Fatalf("%s, run by %q, loses some of %q:\n%s\nfrom:\n%s", r.name, command, spliced, got, input)
				}
				if !strings.Contains(r.output, "\r") && !hasInOrder(input+"\n", slices.Collect(strings.Lines(got))) {
					t.Fatalf("%s has a line changed or added:\n%s", r.name, got)
				}
			}
		}
	}
}

// A test may run another tool, and print its whole log on failing.
func TestAFailureKeepsAnyLogThatItQuotes(t *testing.T) {
	for name, place := range map[string]struct{ after, indent string }{
		"go.fail":       {"retry\n", ""},
		"go.quiet-fail": {"retry\n", ""},
		"cargo.fail":    {"---- adds stdout ----\n", ""},
		"pytest.fail":   {"rootdir: /inner\n", ""},
		"unittest.fail": {"AssertionError: got:\n", ""},
		"mocha.fail":    {"Error: got:\n", ""},
		"vitest.fail":   {"\nError: got:\n", ""},
		"jest.fail":     {"    got:\n", "    "},
		"node.fail":     {"Error: got:\n", "      "},
		"tap.node-fail": {"error: |-\n", "            "},
	} {
		all := recordings(t, "*")
		failed := all[slices.IndexFunc(all, func(r recording) bool { return filepath.Base(r.name) == name })]
		if !strings.Contains(failed.output, place.after) {
			t.Fatalf("%s has no %q", name, place.after)
		}
		for _, inner := range all {
			quoted := place.indent + strings.ReplaceAll(inner.output, "\n", "\n"+place.indent) + "\n"
			if strings.Contains(quoted, "\r") {
				continue
			}
			for _, command := range []string{failed.command, "make test"} {
				if got := shown(command, strings.Replace(failed.output, place.after, place.after+quoted, 1)); !strings.Contains(got, quoted) {
					t.Errorf("%s, run by %q, loses some of %s", name, command, inner.name)
				}
			}
		}
	}
}

func TestDataIsLeftWhole(t *testing.T) {
	for _, line := range foreign {
		for _, command := range []string{"", "npm test", "make", "go test ./...", "pytest", "npx mocha"} {
			if short, ok := Shorten(command, strings.Repeat("  "+line+"\n"+line+"\n", 100), "ID"); ok {
				t.Errorf("%q shortens lines of %q to:\n%s", command, line, short)
			}
		}
	}
}

var passes = strings.Repeat("=== RUN   TestA\n--- PASS: TestA (0.00s)\n", 50)

func TestOnlyAKnownToolsOutputIsShortened(t *testing.T) {
	for _, command := range []string{
		"cat test.log", "git diff", "git commit -m x", "gh run view --log", "curl ci/log", "kubectl logs job", "./report.sh", "python latest.py",
		"go run .", "cargo run", "pytest", "echo go test", "docker exec db cat /log", `python3 -c "print(1)"`, "python - <<END\nprint(1)\nEND",
		"go test -v | grep PASS", "go test -v; cat old.log", "go test -v && ./report.sh", "go test -v | tail old.log", "cat a | tail", "cd a",
		"go test -v | memo compress", "memo recall 0123456789", "go test 'unclosed", "$RUNNER", "npm view test-utils", "node -e 'x' a.test.js",
		"make show", "make -s -C test report", "just logs", "npm run report", "npm run check-hosts", "make latest", "./check-hosts.sh", "sh check_disks",
	} {
		if _, ok := Shorten(command, passes, "ID"); ok {
			t.Errorf("the output of %q was shortened", command)
		}
	}
	for _, command := range []string{
		"", "go test -v ./... 2>&1 | tail -n 500", "cd a && make test", "go vet ./... && CGO_ENABLED=0 /usr/local/go/bin/go test -v | tee log",
		"timeout 60 env A=b go test $(go list ./... | grep -v x)", "pnpm -r test", "npm run check", "./scripts/run-tests.sh", "node test/cart.js",
		"uv run --frozen tox", "sh check", "script/test", "python3 test_cart.py -v",
		"make", "make -j 4 -C api V=1", "make clean unit-tests", "npm run -s test:unit", "yarn build", "turbo run test", "just ci", "scripts/check.sh",
	} {
		if _, ok := Shorten(command, passes, "ID"); !ok {
			t.Errorf("the output of %q was left whole", command)
		}
	}
}

func TestAScriptsOwnTicksStay(t *testing.T) {
	rows := strings.Repeat("  ✓ host disk 91% full\n", 30) + "  30 passing (2s)\n"
	for _, command := range []string{"", "./test-hosts.sh", "make check"} {
		if short, ok := Shorten(command, rows, "ID"); ok {
			t.Errorf("%q shortens its rows to:\n%s", command, short)
		}
	}
}

func TestARetriedTestStays(t *testing.T) {
	for _, run := range []struct{ command, pass, retried, summary string }{
		{"vitest", " ✓ a.test.ts > will retry 1ms\n", " ✓ a.test.ts > pays 9ms (retry x2)\n", " Test Files  1 passed (1)\n      Tests  31 passed (31)\n"},
		{"mocha", "  ✔ adds\n", "  ✔ pays (attempt 2)\n", "\n  31 passing (9ms)\n"},
		{"pytest", "a.py::adds PASSED\n", "a.py::pays RERUN\na.py::pays PASSED\n", "=== 31 passed, 1 rerun in 0.1s ===\n"},
	} {
		got := shown(run.command, strings.Repeat(run.pass, 30)+run.retried+run.summary)
		if got != run.retried+run.summary {
			t.Errorf("%s shows:\n%s", run.command, got)
		}
	}
}

func TestNoFailureIsCalledAPass(t *testing.T) {
	for _, failure := range []string{"stat ./cmd/nope: directory not found", "=== 9 passed, 1 error in 0.1s ===", "Killed"} {
		want := fmt.Sprintf("%s\n[memo hid 50 ok, 50 routine lines] memo recall ID", failure)
		if got, _ := Shorten("go test ./... || pytest", passes+failure, "ID"); got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestAFilterThatFailsGivesTheOriginal(t *testing.T) {
	broken := append(filters(), filter{hide: func(l *log) { l.set(routine, len(l.lines)) }})
	if short, ok := shorten("", passes, "ID", broken); ok {
		t.Errorf("got %q", short)
	}
}

func TestOutputOverALimitIsLeftWhole(t *testing.T) {
	for _, output := range []string{strings.Repeat(passes, MaxBytes/len(passes)+1), passes + strings.Repeat("\n", maxLines)} {
		if _, ok := Shorten("go test -v", output, "ID"); ok {
			t.Errorf("%d bytes were shortened", len(output))
		}
	}
}
