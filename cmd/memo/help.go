package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"
)

const helpWidth = 100

// printHelp replaces urfave/cli's templates, which sort headings and flags by the alphabet.
func printHelp(w io.Writer, _ string, subject any) {
	command, ok := subject.(*cli.Command)
	if app, isApp := subject.(*cli.App); isApp {
		command = &cli.Command{Usage: app.Usage, UsageText: app.UsageText, Description: app.Description, Subcommands: app.Commands, Flags: app.Flags}
	} else if !ok {
		return
	}
	_, _ = io.WriteString(w, helpText(command))
}

func helpText(command *cli.Command) string {
	text := fmt.Sprintf("%s%s.\n\nUsage: %s\n", strings.ToUpper(command.Usage[:1]), command.Usage[1:],
		strings.ReplaceAll(synopsis(command), "\n", "\n       "))
	if command.Description != "" {
		text += "\n" + command.Description + "\n"
	}
	var commands, flags []helpRow
	for _, sub := range command.VisibleCommands() {
		commands = append(commands, helpRow{cmp.Or(sub.Category, "Commands"), sub.Name, sub.Usage})
	}
	for _, flag := range command.VisibleFlags() {
		if flag != cli.HelpFlag {
			flags = append(flags, flagHelp(flag))
		}
	}
	return text + helpTable(commands) + helpTable(flags)
}

func synopsis(command *cli.Command) string {
	switch {
	case command.UsageText != "":
		return command.UsageText
	case len(command.Subcommands) > 0:
		return command.HelpName + " COMMAND"
	}
	return joinSome(" ", command.HelpName, command.ArgsUsage, "[flags]")
}

type helpRow struct{ heading, name, meaning string }

// flagHelp takes the name of a flag's value from between the backquotes of its usage.
func flagHelp(flag cli.Flag) helpRow {
	doc := flag.(cli.DocGenerationFlag)
	row := helpRow{"Flags", dashed(flag.Names()[0]), doc.GetUsage()}
	if grouped, ok := flag.(cli.CategorizableFlag); ok {
		row.heading = cmp.Or(grouped.GetCategory(), row.heading)
	}
	if !doc.TakesValue() {
		return row
	}
	if parts := strings.SplitN(row.meaning, "`", 3); len(parts) == 3 {
		row.name, row.meaning = row.name+" "+parts[1], strings.Join(parts, "")
	}
	if _, repeats := flag.(*cli.StringSliceFlag); repeats {
		row.meaning += " (repeatable)"
	}
	if value := strings.Trim(doc.GetDefaultText(), `"`); value != "" {
		row.meaning += " (default: " + value + ")"
	}
	for _, variable := range doc.GetEnvVars() {
		row.meaning += " [$" + variable + "]"
	}
	return row
}

func helpTable(rows []helpRow) string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row.name))
	}
	var text strings.Builder
	for i, row := range rows {
		if i == 0 || row.heading != rows[i-1].heading {
			text.WriteString("\n" + row.heading + ":\n")
		}
		line := fmt.Sprintf("  %-*s ", width, row.name)
		indent := strings.Repeat(" ", len(line))
		for word := range strings.FieldsSeq(row.meaning) {
			if len(line)+len(word) >= helpWidth {
				text.WriteString(line + "\n")
				line = indent
			}
			line += " " + word
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
