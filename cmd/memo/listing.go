package main

import (
	"context"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/spell"
)

// listing is the "list" command of something that an account has.
type listing[T any] struct {
	usage   string
	fetch   func(*client.Client, context.Context) ([]T, error)
	columns []string
	rows    func(T) [][]string
	none    string // said instead of an empty table
	advice  string // said below a full one
}

func (l listing[T]) command() *cli.Command {
	return &cli.Command{Name: "list", Usage: l.usage, Flags: []cli.Flag{jsonFlag()}, Action: func(c *cli.Context) error {
		if _, err := arguments(c); err != nil {
			return err
		}
		return withAccount(c, func(memo *client.Client) error {
			all, err := l.fetch(memo, c.Context)
			if err != nil {
				return err
			}
			return report(c, all, func() { l.show(all) })
		})
	}}
}

func (l listing[T]) show(all []T) {
	if len(all) == 0 {
		tell("%s", l.none)
		return
	}
	rows := [][]string{l.columns}
	for _, one := range all {
		rows = append(rows, l.rows(one)...)
	}
	if showTable(say, rows); l.advice != "" {
		tell("%s", l.advice)
	}
}

func showTable(show func(string, ...any), rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			_, _ = table.Write([]byte(spell.OneLine(cell) + "\t")) // a Builder cannot fail
		}
		_, _ = table.Write([]byte("\n"))
	}
	_ = table.Flush()
	for line := range strings.Lines(text.String()) {
		show("%s", strings.TrimRight(line, " \n"))
	}
}

func localMinute(t time.Time) string { return t.Local().Format(minuteLayout) }

// withOne is the action of an account's command that takes one argument, which
// its ArgsUsage names.
func withOne(do func(c *cli.Context, memo *client.Client, arg string) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		args, err := arguments(c, c.Command.ArgsUsage)
		if err != nil {
			return err
		}
		return withAccount(c, func(memo *client.Client) error { return do(c, memo, args[0]) })
	}
}
