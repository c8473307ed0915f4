package main

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/urfave/cli/v2"
)

// prepare gives every command what they all share.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.HideHelpCommand = true
		if command.OnUsageError == nil {
			command.OnUsageError = onUsageError
		}
		command.Flags = append(command.Flags, dirFlag())
		if command.Action == nil {
			command.Action = chooseCommand
		}
		prepare(command.Subcommands)
	}
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	if name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); ok {
		var names []string
		for _, flag := range c.Command.Flags {
			names = append(names, "--"+flag.Names()[0])
		}
		if strings.ContainsAny(name, " \n") {
			return usagef(c, "text that starts with a dash must come after --")
		}
		return usagef(c, "unknown flag --%s%s", name, didYouMean("--"+name, names))
	}
	return usagef(c, "%v", err)
}

// chooseCommand runs when a group of commands is given none of them.
func chooseCommand(c *cli.Context) error {
	var names []string
	for _, command := range c.Command.VisibleCommands() {
		names = append(names, command.Name)
	}
	switch {
	case c.Args().Present():
		return usagef(c, "unknown command %q%s", c.Args().First(), didYouMean(c.Args().First(), names))
	case c.Command.Name == c.App.Name:
		return cli.ShowAppHelp(c)
	}
	return usagef(c, "choose one of: %s", strings.Join(names, ", "))
}

func didYouMean(word string, known []string) string {
	for _, name := range known {
		if levenshtein.ComputeDistance(word, name) <= min(2, len(word)/2) {
			return "; did you mean " + name + "?"
		}
	}
	return ""
}

// reorder puts a command line in the only order that urfave/cli reads: the
// command's names, its flags, "--", its arguments.
func reorder(app *cli.App, args []string) []string {
	var names, flags, operands []string
	wantsHelp := false
	known, commands := app.Flags, app.Commands
	for i := 1; i < len(args); i++ {
		arg := args[i]
		command := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
		switch {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case arg == "--help", arg == "-h", arg == "help" && len(commands) > 0 && len(operands) == 0:
			wantsHelp = true
		case len(arg) > 1 && arg[0] == '-':
			flags = append(flags, arg)
			if takesValue(known, arg) {
				if i++; i == len(args) {
					return slices.Concat(args[:1], names, flags) // for the parser to refuse
				}
				flags = append(flags, args[i])
			}
		case command >= 0 && len(operands) == 0:
			names = append(names, arg)
			known, commands = commands[command].Flags, commands[command].Subcommands
		default:
			operands = append(operands, arg)
		}
	}
	if wantsHelp {
		return slices.Concat(args[:1], names, []string{"--help"})
	}
	return slices.Concat(args[:1], names, flags, []string{"--"}, operands)
}

func takesValue(known []cli.Flag, arg string) bool {
	name := strings.TrimLeft(arg, "-")
	return slices.ContainsFunc(known, func(flag cli.Flag) bool {
		valued, ok := flag.(cli.DocGenerationFlag)
		return ok && valued.TakesValue() && slices.Contains(flag.Names(), name)
	})
}

// arguments returns the command's arguments, if there are as many as named.
func arguments(c *cli.Context, names ...string) ([]string, error) {
	args := c.Args().Slice()
	switch {
	case len(args) < len(names):
		return nil, usagef(c, "%s is missing", names[len(args)])
	case len(args) > len(names):
		return nil, usagef(c, "unexpected argument %q; put quotes around text with spaces", args[len(names)])
	}
	return args, nil
}

// phrase joins the arguments, so that a query needs no quotes.
func phrase(c *cli.Context) string { return strings.Join(c.Args().Slice(), " ") }
