package gateway

import (
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/openapi"
	"github.com/memo/memo/gateway/internal/portal"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// maxImport is the most items in one import.
const maxImport = 250_000

// routeTable is the API. The first route that fits a request serves it.
func (g *Gateway) routeTable() []*route {
	s := g.store
	return []*route{
		bare("GET "+healthPath, public, "Check that the gateway is up", health),
		bare("GET "+readyPath, public, "Check that the gateway can serve", g.ready),
		bare("GET /v1/openapi.json", reads, "Describe the API", g.describe),

		bare("GET /v1/me", reads, "Identify the caller", me),
		post("/v1/invites", writes, "Invite a member", s.CreateCode),
		withBody("POST /v1/invites/redeem", public, "Redeem an invite for a key", g.redeem),
		paged("/v1/members", reads, "List members", s.Members),
		named("DELETE /v1/members/{member}", writes, "Remove a member", s.RemoveMember),
		post("/v1/keys", writes, "Create a key", s.CreateKey),
		paged("/v1/keys", reads, "List keys", s.Keys),
		named("DELETE /v1/keys/{key}", writes, "Revoke a key", s.RevokeKey),
		paged("/v1/codes", reads, "List open codes", s.Codes),
		named("DELETE /v1/codes/{code}", writes, "Revoke a code", s.RevokeCode),
		withBody("POST /v1/sign-ins", reads, "Make a link to the portal", g.createSignIn),
		paged("/v1/audit", reads, "List the account's audit log", s.AccountAudit),
		post("W/join-codes", writes|members, "Invite a guest", s.CreateCode),
		post("/v1/join-codes/redeem", writes, "Redeem a join code", s.Join),
		paged("W/guests", reads|members, "List guests", s.Guests),
		named("DELETE W/guests/{member}", writes|members, "Remove a guest", s.RemoveGuest),

		named("GET /v1/bindings/current?repo", reads, "Get a binding", s.Binding),
		post("/v1/bindings", reads, "Bind a repo", s.Bind), // the store makes none for a read-only key
		paged("/v1/workspaces", reads, "List workspaces", s.Workspaces),
		get("W", reads, "Get a workspace", s.Workspace),
		post("/v1/pipelines", writes, "Create a pipeline", s.CreatePipeline),
		paged("/v1/pipelines", reads, "List pipelines", s.Pipelines),
		named("DELETE /v1/pipelines/{pipeline}", writes, "Delete a pipeline", s.DeletePipeline),
		named("DELETE /v1/bindings/pipeline?repo", writes, "Leave a pipeline", s.LeavePipeline),

		post("W/items", writes, "Write items", s.AddItems).bulk().batchOf(protocol.MaxBatch),
		paged("W/items", reads, "List items", s.Items),
		named("GET W/items/{item}", reads, "Get an item", s.Item),
		withBody("PATCH W/items/{item}", writes, "Change an item", g.patchItem),
		bare("DELETE W/items/{item}?operation", writes, "Delete an item", g.deleteItem),
		bare("GET W/items/{item}/history?cursor&limit", reads, "List the history of an item", g.history),
		bare("GET W/changes?after&epoch&limit", reads, "Follow the change feed", g.changes),
		post("W/search", reads, "Search items", s.Search),
		post("W/candidates", reads, "Gather the candidates for a lens", s.Candidates),
		get("/v1/preferences", reads, "List the caller's preferences", s.Preferences),
		post("W/reports", writes|inRepo, "Report on the default branch", s.Report).bulk(),
		get("W/reports/latest", reads|inRepo, "Get the last reported commit", s.ReportHead),

		post("W/facts", writes, "Upload facts", s.AddFacts).bulk().batchOf(protocol.MaxBatch),
		post("W/facts/missing", reads, "Find missing facts", s.MissingFacts).bulk(),
		post("W/facts/fetch", reads, "Fetch facts", s.FetchFacts).batchOf(protocol.MaxBatch),
		post("W/snapshots", writes|inRepo, "Store a snapshot", s.AddSnapshot).bulk(),
		bare("GET W/snapshots/latest?commit&scope", reads|inRepo, "Get the latest snapshot", g.latestSnapshot),
		bare("GET W/snapshots/{commit}?scope", reads|inRepo, "Describe a snapshot", g.snapshotInfo),

		post("W/bundles", writes, "Create a bundle", s.CreateBundle),
		paged("/v1/bundles", reads, "List bundles", s.Bundles),
		named("GET /v1/bundles/{bundle}", reads, "Get a bundle", s.Bundle),
		named("DELETE /v1/bundles/{bundle}", writes, "Withdraw a bundle", s.WithdrawBundle),
		post("W/imports", writes, "Import items", s.Import).bulk().batchOf(maxImport),
		post("W/recoveries", writes, "Recover what a backup lacked", s.Recover).bulk().batchOf(protocol.MaxBatch),
		post("W/moves", writes, "Remove items that have moved to their repo", s.MoveOut).batchOf(protocol.MaxBatch),
		paged("W/archive", reads, "Export items", s.Archive),

		post("W/servings", reads, "Record a serving", s.RecordServing).batchOf(protocol.MaxBatch),
		paged("/v1/usage/summary", reads, "Summarize savings", s.UsageSummary),

		bare("GET /v1/prices", public, "Get the prices", g.prices),
		withBody("POST /v1/deposits", public, "Deposit with x402", g.deposit),
		withBody("POST /v1/wallet/challenges", public, "Challenge a wallet", g.challenge),
		withBody("POST /v1/wallet/keys", public, "Issue a key to a wallet", g.walletKey),
		get("/v1/balance", reads, "Get the balance", s.Balance),
		paged("/v1/ledger", reads, "List deposits and charges", s.Ledger),
	}
}

func me(c *call) (api.Me, error) { return c.caller.Me, nil }

func (g *Gateway) describe(*call) (map[string]any, error) {
	var operations []openapi.Operation
	for _, r := range g.routes {
		if r.access&portalOnly == 0 {
			operations = append(operations, r.Operation)
		}
	}
	return openapi.Document(operations), nil
}

func (g *Gateway) redeem(c *call, in protocol.Redeem) (api.Me, error) {
	return g.store.Redeem(c.ctx, g.source(c.request), in)
}

func (g *Gateway) patchItem(c *call, patch api.ItemPatch) (*workspace.Item, error) {
	return g.store.PatchItem(c.ctx, c.caller, c.params.Get("item"), patch)
}

func (g *Gateway) deleteItem(c *call) (*workspace.Item, error) {
	return g.store.DeleteItem(c.ctx, c.caller, c.params.Get("item"), c.params.Get("operation"))
}

func (g *Gateway) history(c *call) (protocol.Page[api.Event], error) {
	return g.store.History(c.ctx, c.caller, c.params.Get("item"), c.page)
}

func (g *Gateway) changes(c *call) (protocol.Changes, error) {
	after, err := c.number("after")
	if err != nil {
		return protocol.Changes{}, err
	}
	return g.store.Changes(c.ctx, c.caller, store.FeedQuery{After: after, Epoch: c.params.Get("epoch"), Limit: c.page.Limit})
}

func (g *Gateway) snapshotInfo(c *call) (api.SnapshotInfo, error) {
	return g.store.SnapshotInfo(c.ctx, c.caller, api.SnapshotID{Commit: c.params.Get("commit"), Scope: c.params.Get("scope")})
}

func (g *Gateway) latestSnapshot(c *call) (protocol.Snapshot, error) {
	return g.store.LatestSnapshot(c.ctx, c.caller, api.SnapshotID{Commit: c.params.Get("commit"), Scope: c.params.Get("scope")})
}

func (g *Gateway) prices(*call) (api.Terms, error) { return g.payments.Terms() }

func (g *Gateway) deposit(c *call, in protocol.NewDeposit) (api.Deposit, error) {
	return g.payments.Deposit(c.response, c.request, in)
}

func (g *Gateway) challenge(c *call, in protocol.NewChallenge) (protocol.Challenge, error) {
	return g.payments.Challenge(c.ctx, in)
}

func (g *Gateway) walletKey(c *call, in protocol.WalletProof) (api.Me, error) {
	return g.payments.Key(c.ctx, in)
}

func (g *Gateway) createSignIn(c *call, in protocol.NewSignIn) (api.SignIn, error) {
	link, err := g.store.CreateSignIn(c.ctx, c.caller)
	return api.SignIn{Path: portal.SignInPath(link.Secret, in.Workspace), Expires: link.Expires}, err
}
