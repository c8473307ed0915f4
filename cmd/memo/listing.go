package main

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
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
	return &cli.Command{Name: "list", Usage: l.usage, Flags: []cli.Flag{jsonFlag()}, Action: inAccount(func(c *cli.Context, memo *client.Client) error {
		all, err := l.fetch(memo, c.Context)
		if err != nil {
			return err
		}
		return report(c, all, func() { l.show(all) })
	})}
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
