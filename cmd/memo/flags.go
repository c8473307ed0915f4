package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/workspace"
)

func dirFlag() cli.Flag {
	return &cli.StringFlag{Name: "C", Usage: "run as if in `DIR`", Action: func(_ *cli.Context, dir string) error {
		if err := os.Chdir(dir); err != nil {
			return fmt.Errorf("-C: %w", err)
		}
		return nil
	}}
}

func jsonFlag() cli.Flag { return boolFlag("json", "print JSON") }

// jsonLinesFlag lets a script pass --json to every command alike.
func jsonLinesFlag() cli.Flag {
	return boolFlag("json", "changes nothing: it prints JSON lines either way")
}

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func stringFlag(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }

// listFlag may be repeated. Its values are never split or trimmed.
func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// countFlag takes a positive number; defaultText says what leaving it out means.
func countFlag(name, usage, defaultText string) cli.Flag {
	return &cli.IntFlag{Name: name, Usage: usage, DefaultText: defaultText, Action: func(c *cli.Context, n int) error {
		if n < 1 {
			return usagef(c, "--%s must be at least 1", name)
		}
		return nil
	}}
}

func workspaceFlag() cli.Flag {
	return stringFlag("workspace", "read the workspace `ID` instead of this clone's")
}

func joinNames[T ~string](names []T) string {
	var text []string
	for _, name := range names {
		text = append(text, string(name))
	}
	return strings.Join(text, ", ")
}

// parseEach reads every value of a list flag.
func parseEach[T any](c *cli.Context, flag string, parse func(string) (T, error)) ([]T, error) {
	var values []T
	for _, text := range c.StringSlice(flag) {
		value, err := parse(text)
		if err != nil {
			return nil, usagef(c, "--%s: %v", flag, err)
		}
		values = append(values, value)
	}
	return values, nil
}

// edgesFrom gathers --edge and its shorthand, --supersedes.
func edgesFrom(c *cli.Context) ([]workspace.Edge, error) {
	edges, err := parseEach(c, "edge", workspace.ParseEdge)
	for _, id := range c.StringSlice("supersedes") {
		edges = append(edges, workspace.Edge{Kind: workspace.Supersedes, To: id})
	}
	return edges, err
}

func edgeFlag() cli.Flag {
	return listFlag("edge", "relate it to another note, as `KIND:ID`: "+joinNames(workspace.EdgeKinds()))
}

// visibilityFrom reads --private and --share, and is empty with neither.
func visibilityFrom(c *cli.Context) (workspace.Visibility, error) {
	switch {
	case c.Bool("private") && c.Bool("share"):
		return "", usagef(c, "choose one of --private and --share")
	case c.Bool("private"):
		return workspace.Private, nil
	case c.Bool("share"):
		return workspace.Shared, nil
	}
	return "", nil
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
