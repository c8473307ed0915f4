package main

import "github.com/urfave/cli/v2"

const harnessCategory = "Serve and run agents"

// commands returns memo's commands in the order of the help, each under its heading.
func commands() (all []*cli.Command) {
	group := func(heading string, commands ...*cli.Command) {
		for _, command := range commands {
			command.Category = heading
		}
		all = append(all, commands...)
	}
	group("Get started", lintCommand(), initCommand(), adoptCommand(), statusCommand(), doctorCommand(), uiCommand(), completionCommand(), uninitCommand())
	group("Write notes", noteCommand(), updateCommand(), confirmCommand(), disputeCommand(), doneCommand(), deleteCommand())
	group("Read notes and code", contextCommand(), searchCommand(), listCommand(), getCommand(), retrieveCommand(), graphCommand())
	group("Keep them current", checkCommand(), reviewCommand(), syncCommand(), outboxCommand(), condenseCommand(), capturesCommand())
	group("Work as a team", moveCommand(), inviteCommand(), joinCodeCommand(), memberCommand(), keyCommand(), gatewayCommand())
	group("Move notes between repos", pipelineCommand(), croCommand(), workspaceCommand(), exportCommand(), importCommand())
	group("Count tokens and money", statsCommand(), usageCommand(), profileCommand(), billingCommand(), pricesCommand())
	group(harnessCategory, runCommand(), mcpCommand(), hookCommand(), statuslineCommand(), compressCommand(), recallCommand(), workerCommand())
	return append(all, completionsCommand())
}
