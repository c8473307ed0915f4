package compress

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/memo/memo/harness/internal/shellline"
)

// TestFiltersHideOnlyTheMarkedLines reads samples in which "- " starts a line that
// goes, and two spaces one that stays. No command is given, so the output alone
// must call for its filter.
func TestFiltersHideOnlyTheMarkedLines(t *testing.T) {
	data, err := os.ReadFile("testdata/samples.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, sample := range txtar.Parse(data).Files {
		var input, want strings.Builder
		for line := range strings.Lines(string(sample.Data)) {
			if input.WriteString(line[2:]); line[0] != '-' {
				want.WriteString(line[2:])
			}
		}
		for _, ending := range []string{"\n", "\r\n", "\x1b[0m\n"} {
			l := split(strings.ReplaceAll(input.String(), "\n", ending))
			l.apply(shellline.Line{}, filters())
			if got := l.String(); got != want.String() {
				t.Errorf("%s, with lines that end in %q:\n%s", sample.Name, ending, got)
			}
		}
	}
}

var noise = strings.Repeat("=== RUN   TestA\n--- PASS: TestA (0.00s)\n", 50)

func mustShorten(t *testing.T, command, output string) string {
	t.Helper()
	short, ok := Shorten(command, output, "ID")
	if !ok || !utf8.ValidString(short) || !strings.HasSuffix(short, "memo recall ID") {
		t.Fatalf("ok=%v: %q", ok, short)
	}
	return short
}

func TestNoFailureIsCalledAPass(t *testing.T) {
	for _, failure := range []string{"stat ./cmd/nope: directory not found", "=== 9 passed, 1 error in 0.1s ===", "Killed"} {
		short := mustShorten(t, "go test ./... || pytest", noise+failure+"\n")
		if rest, kept := strings.CutPrefix(short, failure+"\n"); !kept || strings.Contains(strings.ToLower(rest), "pass") {
			t.Errorf("got %q", short)
		}
	}
}

func TestWhatWasAskedForIsNeverCut(t *testing.T) {
	for _, command := range []string{
		"cat test.log", "grep x sixty.txt | wc -l", "git diff > p.patch", "head -825 a", "cd a && sed -n 1,900p b", "git -C a show HEAD:x",
		`for f in *.log; do /bin/cat "$f"; done`, "find . | xargs tail", "docker exec db cat /log", `python3 -c "print(open('a').read())"`,
		"go test -v | grep PASS", "python - <<END\nprint(1)\nEND", "echo \"$(<a)\"", "memo recall 0123456789", "go test 'unclosed",
	} {
		if _, ok := Shorten(command, noise, "ID"); ok {
			t.Errorf("the output of %q was cut", command)
		}
	}
	for _, command := range []string{"", "go test -v ./... 2>&1 | tail -500", "cd a && make test"} {
		mustShorten(t, command, noise)
	}
}

func TestTextStaysValidAndWhole(t *testing.T) {
	for _, start := range []string{"", "a", "ab"} {
		long := start + strings.Repeat("가", 20000)
		if short := mustShorten(t, "", long+"\n\xff\n"+strings.Repeat(noise, 20)); !strings.Contains(short, long) {
			t.Error("an unrecognised line was cut")
		}
		mustShorten(t, "curl", `["`+long+`"]`)
	}
}

func TestAFilterThatFailsGivesTheOriginal(t *testing.T) {
	broken := append(filters(), filter{hide: func(l *log) { l.hide(len(l.lines), routine) }})
	if short, ok := shorten(shellline.Line{}, noise, "ID", broken); ok {
		t.Errorf("got %q", short)
	}
}

func TestRepeatsAreCountedAndRewritesResolved(t *testing.T) {
	block := "✖ adds\n  got 1\n  want 2\n  in a.js\n"
	got := mustShorten(t, "", strings.Repeat("waiting\n", 99)+"10%\rerror: slow\r50%\r100%\n"+block+"again:\n"+block)
	want := "waiting [99 times]\nerror: slow\n100%\n" + block + "again:\n✖ adds [then the same 3 lines as the first time]\n"
	if !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestARepeatedRustWarningKeepsEveryPlace(t *testing.T) {
	warning := func(message, place string) string {
		return "warning: " + message + "\n --> " + place + "\n" + strings.Repeat("  |\n2 | let a = 1;\n", 9) + "\n"
	}
	got := mustShorten(t, "cargo build", warning("unused", "a.rs:1:1")+warning("dead", "b.rs:1:1")+warning("unused", "c.rs:1:1"))
	if !strings.HasPrefix(got, "warning: unused\n --> a.rs:1:1\n --> c.rs:1:1\n\nwarning: dead\n --> b.rs:1:1\n\n[memo") {
		t.Errorf("got:\n%s", got)
	}
}

func TestLargeJSONKeepsItsShapeAndItsErrors(t *testing.T) {
	var rows []string
	for i := range 500 {
		rows = append(rows, fmt.Sprintf(`{"id": %d, "price": 1.50, "error": null}`, i))
	}
	rows[400] = `{"id": 400, "error": "out of stock"}`
	got, _, _ := strings.Cut(mustShorten(t, "curl -s shop", `{"z": 1, "rows": [`+strings.Join(rows, ",\n")+`], "a": true}`), "\n")
	if !json.Valid([]byte(got)) || !strings.HasPrefix(got, `{"z":1,"rows":[{"id":0,"price":1.50,`) || !strings.HasSuffix(got, `"out of stock"},"… 494 more"],"a":true}`) {
		t.Errorf("got %s", got)
	}
}

// Lines of every tool, in any order, never make a filter fail or lose a stranger.
func TestUnrecognisedLinesSurviveAnyMixture(t *testing.T) {
	data, _ := os.ReadFile("testdata/samples.txtar")
	known := strings.Split(string(data), "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var input strings.Builder
		var strangers []string
		for i := range 80 {
			line := known[random.IntN(len(known))]
			if line = line[min(len(line), 2):]; random.IntN(8) == 0 {
				line = fmt.Sprint([]string{"error: no room ", "WARNING old flag ", "the kettle is on ", "    fatal: lost "}[random.IntN(4)], i)
				strangers = append(strangers, line)
			}
			input.WriteString(line + "\n")
		}
		l := split(input.String())
		l.apply(shellline.Line{}, filters())
		for _, line := range strangers {
			if !strings.Contains(l.String(), line+"\n") {
				t.Fatalf("%q is lost from:\n%s", line, &input)
			}
		}
	}
}
