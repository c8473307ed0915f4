package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
)

func memberCommand() *cli.Command {
	list := listing[client.Member]{
		usage:   "list your account's members, and the guests of its workspaces",
		fetch:   (*client.Client).Members,
		columns: []string{"ID", "NAME", "ACCOUNT", "JOINED", "ROLE"},
		rows: func(m client.Member) [][]string {
			return [][]string{{m.ID, m.Name, m.Account, localMinute(m.Joined), joinSome(" of ", string(m.Role), m.WorkspaceName)}}
		},
	}
	return &cli.Command{
		Name:     "member",
		Category: teamCategory,
		Usage:    "list and remove members and guests",
		Subcommands: []*cli.Command{list.command(), {
			Name:      "remove",
			Usage:     "shut out a member or a guest at their next request",
			ArgsUsage: "ID_OR_NAME",
			Description: "A member's keys and unused codes are revoked with them. A guest loses all of your account's\n" +
				"workspaces. The notes of either stay, under their name.",
			Flags:  []cli.Flag{stringFlag("workspace", "remove a guest from the workspace `ID` alone"), jsonFlag()},
			Action: withOne(runMemberRemove),
		}},
	}
}

func runMemberRemove(c *cli.Context, memo *client.Client, ref string) error {
	removed, err := memo.RemoveMember(c.Context, ref)
	if err != nil {
		return err
	}
	return report(c, removed, func() {
		for _, m := range removed {
			if m.Role == api.RoleGuest {
				say("Removed the guest %s from %s. Their notes stay.", m.Name, m.WorkspaceName)
			} else {
				say("Removed %s from %s, and revoked their keys. Their notes stay.", m.Name, m.Account)
			}
		}
	})
}
