package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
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
		Name:  "member",
		Usage: "list and remove members and guests",
		Subcommands: []*cli.Command{list.command(), {
			Name:      "remove",
			Usage:     "shut out a member or a guest at their next request",
			ArgsUsage: "ID_OR_NAME",
			Description: "A member's keys and unused codes are revoked with them. A guest loses all of your account's\n" +
				"workspaces. The notes of either stay, under their name.",
			Flags:  []cli.Flag{stringFlag("workspace", "remove a guest from the workspace `ID` alone"), jsonFlag()},
			Action: inAccount(runMemberRemove),
		}},
	}
}

func runMemberRemove(c *cli.Context, memo *client.Client) error {
	ref := c.Args().First()
	me, err := memo.Me(c.Context)
	if err != nil {
		return err
	}
	if mayName(ref, me.Member.ID, me.Member.Name) && !c.IsSet("workspace") {
		if err := confirmLockout(c.Context, "That is you, and no one else can read your private notes."); err != nil {
			return err
		}
	}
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

func mayName(ref, id, name string) bool {
	return strings.EqualFold(ref, name) || workspace.IsIDPrefix(ref) && strings.HasPrefix(id, ref)
}

// confirmLockout asks before someone revokes their own way in.
func confirmLockout(ctx context.Context, why string) error {
	return requireYes(ctx, why+" Shut yourself out?", errors.New("nothing was changed"))
}
