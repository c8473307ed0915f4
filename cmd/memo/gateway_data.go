package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/textfmt"
)

func gatewayWorkspacesCommand() *cli.Command {
	return &cli.Command{
		Name:  "workspaces",
		Usage: "list every account's workspaces",
		Flags: []cli.Flag{dbFlag(), jsonFlag()},
		Action: operate(func(c *cli.Context, g *gateway.Gateway) error {
			all, err := g.Workspaces(c.Context)
			if err != nil {
				return err
			}
			return report(c, all, func() {
				listing[api.Workspace]{
					columns: []string{"ACCOUNT", "ID", "NAME", "NOTES"}, none: "There are no workspaces yet.",
					rows: func(w api.Workspace) [][]string {
						return [][]string{{w.Account, w.ID, w.Name, textfmt.Number(w.Items)}}
					},
				}.show(all)
			})
		}),
	}
}

func gatewayAuditCommand() *cli.Command {
	return &cli.Command{
		Name:  "audit",
		Usage: "show who changed members, keys and bindings, and who published or deleted",
		Flags: []cli.Flag{
			dbFlag(),
			stringFlag("account", "only the account `NAME`"),
			stringFlag("since", "only from `TIME` on: 2026-01-31, or an age such as 7d"),
			countFlag("limit", "only the latest `N`", "all"),
			jsonFlag(),
		},
		Action: operate(runGatewayAudit),
	}
}

func runGatewayAudit(c *cli.Context, g *gateway.Gateway) error {
	since, err := momentFrom(c, "since")
	if err != nil {
		return err
	}
	entries, err := g.Audit(c.Context, protocol.AuditQuery{Account: c.String("account"), Since: since, Limit: c.Int("limit")})
	if err != nil {
		return err
	}
	return report(c, entries, func() {
		listing[protocol.AuditEntry]{
			columns: []string{"TIME", "ACCOUNT", "WHO", "ACTION", "WORKSPACE", "SUBJECT"}, none: "The audit log has no such entries.",
			rows: func(e protocol.AuditEntry) [][]string {
				return [][]string{{e.Time.Format(time.RFC3339), e.Account, cmp.Or(e.Actor, "(operator)"), e.Action, e.Workspace, e.Subject}}
			},
		}.show(entries)
	})
}

func holdingFlags() []cli.Flag {
	return []cli.Flag{dbFlag(), stringFlag("account", "the account `NAME`, with all its workspaces"), stringFlag("workspace", "only the workspace `ID`")}
}

func holdingFrom(c *cli.Context) (protocol.Holding, error) {
	h := protocol.Holding{Account: c.String("account"), Workspace: c.String("workspace")}
	if (h.Account == "") == (h.Workspace == "") {
		return h, usagef(c, "give one of --account NAME and --workspace ID")
	}
	return h, nil
}

func gatewayExportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       "print what is kept of an account or a workspace, as JSON lines",
		Description: "It has every member's private notes. To move notes between workspaces, use `memo export`.",
		Flags:       append(holdingFlags(), jsonLinesFlag()),
		Action: operate(func(c *cli.Context, g *gateway.Gateway) error {
			h, err := holdingFrom(c)
			if err != nil {
				return err
			}
			return g.Export(c.Context, h, os.Stdout)
		}),
	}
}

func gatewayEraseCommand() *cli.Command {
	return &cli.Command{
		Name:        "erase",
		Usage:       "delete an account or a workspace for good",
		Description: "Backups and members' local copies keep what they have.",
		Flags:       append(holdingFlags(), boolFlag("dry-run", "only count what would go"), boolFlag("yes", "do not ask"), jsonFlag()),
		Action:      operate(runGatewayErase),
	}
}

func runGatewayErase(c *cli.Context, g *gateway.Gateway) error {
	h, err := holdingFrom(c)
	if err != nil {
		return err
	}
	erased, err := g.Erase(c.Context, h, true)
	if err != nil {
		return err
	}
	if c.Bool("dry-run") {
		return report(c, erased, func() { say("Would erase %s", describeErased(erased)) })
	}
	if !c.Bool("yes") {
		if !canPrompt() {
			return fmt.Errorf("this would erase %s for good; pass --yes to do it", describeErased(erased))
		}
		if err := requireYes(c.Context, "Erase "+describeErased(erased)+" for good?", errors.New("nothing was erased")); err != nil {
			return err
		}
	}
	if erased, err = g.Erase(c.Context, h, false); err != nil {
		return err
	}
	return report(c, erased, func() { say("Erased %s", describeErased(erased)) })
}

func describeErased(e protocol.Erased) string {
	text := textfmt.Count(e.Members, "member") + ", " + textfmt.Count(e.Workspaces, "workspace") + " and " + textfmt.Count(e.Items, "note")
	if e.Balance > 0 {
		text += ", with an unspent balance of " + usd(e.Balance)
	}
	return text
}
