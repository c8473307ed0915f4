package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/memo/memo/internal/textfmt"
)

// A printer is say or tell.
type printer func(format string, args ...any)

func printerTo(w io.Writer) printer {
	return func(format string, args ...any) {
		_, _ = fmt.Fprintln(w, textfmt.Visible(fmt.Sprintf(format, args...)))
	}
}

// say prints a line of results.
func say(format string, args ...any) { printerTo(os.Stdout)(format, args...) }

// tell prints a line of progress or advice, which is not a result.
func tell(format string, args ...any) { printerTo(os.Stderr)(format, args...) }

// warn prints an error or a warning.
func warn(format string, args ...any) { tell("memo: "+format, args...) }

// stepPrinter prints an account of a command's steps, which --json keeps off stdout.
func stepPrinter(c *cli.Context) printer {
	if c.Bool("json") {
		return tell
	}
	return say
}

// report prints value as JSON under --json, and else calls plain.
func report(c *cli.Context, value any, plain func()) error {
	if c.Bool("json") {
		return printJSON(value, "  ")
	}
	plain()
	return nil
}

func printJSON(value any, indent string) error { return writeJSON(os.Stdout, value, indent) }

func writeJSON(w io.Writer, value any, indent string) error {
	encoder := json.NewEncoder(textfmt.EscapeHidden(w))
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// field prints one row of a record, unless it is empty.
func field(name, value string) {
	if value != "" {
		say("%-12s %s", name, value)
	}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// joinSome joins the parts that are not empty.
func joinSome(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func showTable(show printer, rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			_, _ = table.Write([]byte(textfmt.OneLine(cell) + "\t")) // a Builder cannot fail
		}
		_, _ = table.Write([]byte("\n"))
	}
	_ = table.Flush()
	for line := range strings.Lines(text.String()) {
		show("%s", strings.TrimRight(line, " \n"))
	}
}
