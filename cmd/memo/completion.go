package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness/wire"
	"github.com/memo/memo/workspace"
)

// completionScripts ask `memo __complete` for each word, so they never go out of
// date. Where it offers nothing, they offer files.
func completionScripts() map[string]string {
	return map[string]string{
		"bash": `_memo() {
	local line
	COMPREPLY=()
	while IFS= read -r line; do
		COMPREPLY+=("${line%%$'\t'*}")
	done < <(memo __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _memo memo
`,
		"zsh": `#compdef memo
_memo() {
	local -a found
	found=(${(f)"$(memo __complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#found )); then
		found=("${(@)found/$'\t'/:}")
		_describe memo found
	else
		_files
	fi
}
if [[ $funcstack[1] == _memo ]]; then _memo; else compdef _memo memo; fi
`,
		"fish": `function __memo_complete
	set -l word (commandline -ct)
	set -l found (memo __complete -- (commandline -opc)[2..] "$word" 2>/dev/null)
	if set -q found[1]
		printf '%s\n' $found
	else
		__fish_complete_path "$word"
	end
end
complete -c memo -f -a '(__memo_complete)'
`,
	}
}

func shells() []string { return slices.Sorted(maps.Keys(completionScripts())) }

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a completion script for bash, zsh or fish",
		ArgsUsage: "SHELL",
		Description: "bash: add  eval \"$(memo completion bash)\"  to ~/.bashrc\n" +
			"zsh:  add  eval \"$(memo completion zsh)\"  to ~/.zshrc, after compinit\n" +
			"fish: run  memo completion fish > ~/.config/fish/completions/memo.fish",
		Action: func(c *cli.Context) error {
			script, ok := completionScripts()[c.Args().First()]
			if !ok {
				return usagef(c, "there is no script for %q; choose one of: %s", c.Args().First(), joinNames(shells()))
			}
			fmt.Print(script)
			return nil
		},
	}
}

func completionsCommand() *cli.Command {
	return &cli.Command{
		Name:      "__complete",
		Hidden:    true,
		Usage:     "list what the last word could become, for the completion scripts",
		ArgsUsage: "[WORD...]",
		Action: func(c *cli.Context) error {
			words := append([]string{""}, c.Args().Slice()...)
			last := len(words) - 1
			for _, candidate := range candidates(newApp(), words[:last], strings.HasPrefix(words[last], "-")) {
				if strings.HasPrefix(candidate, words[last]) {
					fmt.Println(candidate)
				}
			}
			return nil
		},
	}
}

// candidates returns what may follow the words, each with any description after a tab.
func candidates(app *cli.App, words []string, wantsFlag bool) (found []string) {
	command := &cli.Command{Flags: app.Flags, Subcommands: app.Commands}
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "--":
			return nil
		case strings.HasPrefix(word, "-") && takesValue(command.Flags, word):
			if i++; i == len(words) {
				return valuesOf(strings.TrimLeft(word, "-"))
			}
		case command.Command(word) != nil:
			command = command.Command(word)
		}
	}
	if wantsFlag {
		return flagCandidates(command)
	}
	if command.Name == "completion" {
		return shells()
	}
	for _, sub := range command.VisibleCommands() {
		found = append(found, sub.Name+"\t"+sub.Usage)
	}
	return found
}

func flagCandidates(command *cli.Command) (found []string) {
	for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
		name := dashed(flag.Names()[0])
		if documented, ok := flag.(cli.DocGenerationFlag); ok {
			name += "\t" + strings.ReplaceAll(documented.GetUsage(), "`", "")
		}
		found = append(found, name)
	}
	return found
}

func valuesOf(flag string) []string {
	switch flag {
	case "type":
		return strings.Split(joinNames(workspace.Types()), ", ")
	case "state":
		return strings.Split(joinNames(workspace.States()), ", ")
	case "harness":
		return wire.Names()
	}
	return nil
}
