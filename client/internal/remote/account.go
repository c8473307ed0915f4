package remote

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
)

// The routes of an account.
const (
	Me             Get[api.Me]                                     = "/v1/me"
	Members        List[api.Member]                                = "/v1/members"
	RemoveMember   Delete[api.Member]                              = "/v1/members"
	Keys           List[api.Key]                                   = "/v1/keys"
	CreateKey      Post[api.NewKey, api.Key]                       = "/v1/keys"
	Codes          List[api.Code]                                  = "/v1/codes" // those that can still be used
	Invite         Post[api.NewCode, api.Code]                     = "/v1/invites"
	RedeemInvite   Post[protocol.Redeem, api.Me]                   = "/v1/invites/redeem"
	RedeemJoinCode Post[protocol.Join, protocol.Binding]           = "/v1/join-codes/redeem"
	SignIn         Post[protocol.NewSignIn, api.SignIn]            = "/v1/sign-ins" // makes a link to the portal
	Bind           Post[protocol.Bind, protocol.Binding]           = "/v1/bindings" // gives a repo a workspace, unless it has one
	Workspaces     List[api.Workspace]                             = "/v1/workspaces"
	Pipelines      List[api.Pipeline]                              = "/v1/pipelines"
	CreatePipeline Post[api.NewPipeline, api.PipelineChange]       = "/v1/pipelines"
	DeletePipeline Delete[api.PipelineChange]                      = "/v1/pipelines"
	Preferences    Get[protocol.Preferences]                       = "/v1/preferences" // the caller's, from all their workspaces
	Bundles        List[api.BundleInfo]                            = "/v1/bundles"
	WithdrawBundle Delete[api.BundleInfo]                          = "/v1/bundles"
	Prices         Get[api.Terms]                                  = "/v1/prices"
	Balance        Get[api.Balance]                                = "/v1/balance"
	Challenge      Post[protocol.NewChallenge, protocol.Challenge] = "/v1/wallet/challenges" // gives bytes for a wallet to sign
	WalletKey      Post[protocol.WalletProof, api.Me]              = "/v1/wallet/keys"       // trades their signature for a key
)

// RevokeCode revokes an invite or a join code.
func (c Conn) RevokeCode(ctx context.Context, ref string) (*api.Code, error) {
	return Delete[api.Code]("/v1/codes").Call(ctx, c, withoutSecret(ref))
}

// RevokeKey revokes one of them.
func (c Conn) RevokeKey(ctx context.Context, ref string) (*api.Key, error) {
	return Delete[api.Key]("/v1/keys").Call(ctx, c, withoutSecret(ref))
}

// withoutSecret keeps a pasted key or code out of URLs, and so out of proxies' logs.
func withoutSecret(ref string) string {
	ref = strings.TrimSpace(ref)
	for _, prefix := range []string{protocol.KeyPrefix, protocol.InvitePrefix, protocol.JoinPrefix} {
		if strings.HasPrefix(ref, prefix) {
			return protocol.SecretID(ref)
		}
	}
	return ref
}

// Binding says which workspace a repo uses.
func (c Conn) Binding(ctx context.Context, repo string) (*protocol.Binding, error) {
	return get[protocol.Binding](ctx, c, "/v1/bindings/current?repo="+url.QueryEscape(repo))
}

// LeavePipeline takes one repo out of its pipeline.
func (c Conn) LeavePipeline(ctx context.Context, repo string) (*api.PipelineChange, error) {
	return call[api.PipelineChange](ctx, c, http.MethodDelete, "/v1/bindings/pipeline?repo="+url.QueryEscape(repo), nil)
}

// Bundle returns one of them.
func (c Conn) Bundle(ctx context.Context, id string) (*api.Bundle, error) {
	return get[api.Bundle](ctx, c, "/v1/bundles/"+id)
}

// Savings returns what reuse has saved, with up to limit sessions, or all if it is zero.
func (c Conn) Savings(ctx context.Context, limit int) (*api.UsageSummary, error) {
	const route = "/v1/usage/summary"
	if limit > 0 {
		return get[api.UsageSummary](ctx, c, fmt.Sprintf("%s?limit=%d", route, limit))
	}
	summary, err := get[api.UsageSummary](ctx, c, route)
	for err == nil && summary.Next != "" {
		var page api.UsageSummary
		err = c.do(ctx, http.MethodGet, route+"?cursor="+url.QueryEscape(summary.Next), nil, &page)
		summary.Sessions, summary.Next = append(summary.Sessions, page.Sessions...), page.Next
	}
	return summary, err
}

// Ledger returns up to limit deposits and charges, or all if it is zero.
func (c Conn) Ledger(ctx context.Context, limit int) ([]api.LedgerEntry, error) {
	const maxPage = 1000
	entries := []api.LedgerEntry{}
	for cursor := ""; ; {
		size := maxPage
		if limit > 0 {
			size = min(size, limit-len(entries))
		}
		page, err := get[protocol.Page[api.LedgerEntry]](ctx, c, fmt.Sprintf("/v1/ledger?limit=%d&cursor=%s", size, url.QueryEscape(cursor)))
		if err != nil {
			return nil, err
		}
		entries, cursor = append(entries, page.Items...), page.Next
		if cursor == "" || limit > 0 && len(entries) >= limit {
			return entries, nil
		}
	}
}

// Deposit makes one try, whatever the backoff says. x402 travels in headers, so it sends
// some more, and returns the answer's even with a refusal.
func (c Conn) Deposit(ctx context.Context, header http.Header, in protocol.NewDeposit) (deposit api.Deposit, _ http.Header, err error) {
	req, err := c.request(ctx, http.MethodPost, "/v1/deposits", in)
	if err != nil {
		return deposit, nil, err
	}
	maps.Copy(req.Header, header)
	a, err := c.send(req)
	if err != nil {
		return deposit, nil, err
	}
	err = c.decode(a, &deposit)
	return deposit, a.header, err
}
