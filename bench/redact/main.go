// Command redact scores redaction both ways: on the model-written sets, beside
// the last release's rules and gitleaks, and on real code.
//
//	go run ./bench/redact [FOLDER...]
//
// Each folder is scored too: the text of every line of its .jsonl files, and its
// source files. Every miss and every change is listed on stderr.
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/redact/redacttest"
)

// A redactor returns each text with its secrets taken out.
type redactor func(texts []string) []string

func current(texts []string) []string {
	clean := make([]string, len(texts))
	for i, text := range texts {
		clean[i] = redact.Text(text)
	}
	return clean
}

func main() { setup.Main(run) }

func run() {
	old, peer := release(), gitleaks()
	folders := append([]string{filepath.Join(strings.TrimSpace(setup.Tool("go", "env", "GOROOT")), "src", setup.Size("", "net"))}, flag.Args()...)
	names := append([]string{"Go's standard library"}, flag.Args()...)
	for _, spec := range setup.Size([]string{"ra-core@5.12.0", "@aws-amplify/auth@6.16.0", "@refinedev/core@5.0.4"}, nil) {
		folders = append(folders, setup.Corpus(strings.NewReplacer("@", "", "/", "-").Replace(spec), spec))
		names = append(names, spec)
	}
	if setup.Preparing() {
		return
	}
	scoreSets(old, peer)
	report.Table("Real text", "Lines", "Changed by memo", "By "+setup.FirstRelease, "In tests and fixtures, by memo", "By "+setup.FirstRelease)
	for i, folder := range folders {
		code, tests := read(folder)
		lines := 0
		for _, text := range append(code, tests...) {
			lines += strings.Count(strings.TrimRight(text, "\n"), "\n") + 1
		}
		report.Row(strings.TrimPrefix(names[i], filepath.Dir(folder)+"/"), lines,
			changed(code, current, names[i]), changed(code, old, ""), changed(tests, current, names[i]+", a test"), changed(tests, old, ""))
	}
}

func scoreSets(old, peer redactor) {
	report.Table("Model-written set", "memo", setup.FirstRelease, "gitleaks "+gitleaksVersion)
	for _, set := range redacttest.Sets() {
		cases := must.Get(redacttest.Load(set, 0))
		texts := make([]string, len(cases))
		for i, c := range cases {
			texts[i] = c.Text
		}
		row := []any{"`" + set + "`: changed"}
		if cases[0].Secret != "" {
			row[0] = "`" + set + "`: removed"
		}
		for column, clean := range [][]string{current(texts), old(texts), peer(texts)} {
			count := 0
			for i, c := range cases {
				acted := c.Secret == "" && clean[i] != c.Text || c.Secret != "" && !c.Leaks(clean[i])
				if acted {
					count++
				}
				if column == 0 && acted == (c.Secret == "") {
					fmt.Fprintf(os.Stderr, "%s: %q\n", set, clean[i])
				}
			}
			row = append(row, fmt.Sprintf("%s (%.1f%%)", report.OutOf(count, len(cases)), 100*float64(count)/float64(len(cases))))
		}
		report.Row(row...)
	}
}

var (
	source = regexp.MustCompile(`\.(go|py|rs|[jt]sx?)$`)
	test   = regexp.MustCompile(`(?i)(^|[/._-])(tests?|spec|testdata|testing|fixtures?|mocks?)[/._-]|test/`)
)

// read returns a folder's texts. Tests are apart, since they hold made-up credentials.
func read(folder string) (code, tests []string) {
	must.Do(filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.Type().IsRegular():
		case strings.HasSuffix(path, ".jsonl") && filepath.Dir(path) == filepath.Clean(folder):
			for _, note := range must.Lines[struct{ Text string }](string(must.Get(os.ReadFile(path)))) {
				code = append(code, note.Text)
			}
		case !source.MatchString(path):
		case test.MatchString(strings.TrimPrefix(path, folder)):
			tests = append(tests, string(must.Get(os.ReadFile(path))))
		default:
			code = append(code, string(must.Get(os.ReadFile(path))))
		}
		return err
	}))
	return code, tests
}

// changed counts the lines in which a redactor replaces something, and lists
// them under a label if there is one.
func changed(texts []string, redactor redactor, label string) (count int) {
	for i, clean := range redactor(texts) {
		for line := range strings.Lines(clean) {
			if strings.Contains(line, "[redacted]") && !strings.Contains(texts[i], line) {
				if count++; label != "" {
					fmt.Fprintf(os.Stderr, "%s: %.160s\n", label, strings.TrimSpace(line))
				}
			}
		}
	}
	return count
}
