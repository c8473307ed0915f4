package remote

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/memo/memo/gateway/api"
)

// Me says whose key this is.
func (c Conn) Me(ctx context.Context) (*api.Me, error) { return get[api.Me](ctx, c, "/v1/me") }

// Invite makes a code that admits a member.
func (c Conn) Invite(ctx context.Context, in api.NewCode) (*api.Code, error) {
	return post[api.Code](ctx, c, "/v1/invites", in)
}

// RedeemInvite trades an invite for a key.
func (c Conn) RedeemInvite(ctx context.Context, in api.Redeem) (*api.Me, error) {
	return post[api.Me](ctx, c, "/v1/invites/redeem", in)
}

// RedeemJoinCode binds a repo to the workspace that the code admits to.
func (c Conn) RedeemJoinCode(ctx context.Context, in api.Join) (*api.Binding, error) {
	return post[api.Binding](ctx, c, "/v1/join-codes/redeem", in)
}

// Codes lists the codes that can still be used.
func (c Conn) Codes(ctx context.Context) ([]api.Code, error) {
	return list[api.Code](ctx, c, "/v1/codes")
}

// RevokeCode revokes an invite or a join code.
func (c Conn) RevokeCode(ctx context.Context, ref string) (*api.Code, error) {
	return remove[api.Code](ctx, c, "/v1/codes", withoutSecret(ref))
}

// Members lists the account's members.
func (c Conn) Members(ctx context.Context) ([]api.Member, error) {
	return list[api.Member](ctx, c, "/v1/members")
}

// RemoveMember removes one of them.
func (c Conn) RemoveMember(ctx context.Context, id string) (*api.Member, error) {
	return remove[api.Member](ctx, c, "/v1/members", id)
}

// CreateKey makes another key for the caller.
func (c Conn) CreateKey(ctx context.Context, in api.NewKey) (*api.Key, error) {
	return post[api.Key](ctx, c, "/v1/keys", in)
}

// Keys lists the account's keys.
func (c Conn) Keys(ctx context.Context) ([]api.Key, error) { return list[api.Key](ctx, c, "/v1/keys") }

// RevokeKey revokes one of them.
func (c Conn) RevokeKey(ctx context.Context, ref string) (*api.Key, error) {
	return remove[api.Key](ctx, c, "/v1/keys", withoutSecret(ref))
}

// withoutSecret keeps a pasted key or code out of URLs, and so out of proxies' logs.
func withoutSecret(ref string) string {
	ref = strings.TrimSpace(ref)
	for _, prefix := range []string{api.KeyPrefix, api.InvitePrefix, api.JoinPrefix} {
		if strings.HasPrefix(ref, prefix) {
			return api.SecretID(ref)
		}
	}
	return ref
}

// SignIn makes a link to the portal.
func (c Conn) SignIn(ctx context.Context) (*api.SignIn, error) {
	return post[api.SignIn](ctx, c, "/v1/sign-ins", api.NewSignIn{Workspace: c.Workspace})
}

// Binding says which workspace a repo uses.
func (c Conn) Binding(ctx context.Context, repo string) (*api.Binding, error) {
	return get[api.Binding](ctx, c, "/v1/bindings/current?repo="+url.QueryEscape(repo))
}

// Bind gives a repo a workspace, unless it has one.
func (c Conn) Bind(ctx context.Context, in api.Bind) (*api.Binding, error) {
	return post[api.Binding](ctx, c, "/v1/bindings", in)
}

// Workspaces lists all that the caller may read.
func (c Conn) Workspaces(ctx context.Context) ([]api.Workspace, error) {
	return list[api.Workspace](ctx, c, "/v1/workspaces")
}

// CreatePipeline binds repos to one new workspace.
func (c Conn) CreatePipeline(ctx context.Context, in api.NewPipeline) (*api.PipelineChange, error) {
	return post[api.PipelineChange](ctx, c, "/v1/pipelines", in)
}

// Pipelines lists the account's pipelines.
func (c Conn) Pipelines(ctx context.Context) ([]api.Pipeline, error) {
	return list[api.Pipeline](ctx, c, "/v1/pipelines")
}

// DeletePipeline takes every repo out of a pipeline.
func (c Conn) DeletePipeline(ctx context.Context, name string) (*api.PipelineChange, error) {
	return remove[api.PipelineChange](ctx, c, "/v1/pipelines", name)
}

// LeavePipeline takes one repo out of its pipeline.
func (c Conn) LeavePipeline(ctx context.Context, repo string) (*api.PipelineChange, error) {
	return call[api.PipelineChange](ctx, c, http.MethodDelete, "/v1/bindings/pipeline?repo="+url.QueryEscape(repo), nil)
}

// Preferences lists the caller's, from all their workspaces.
func (c Conn) Preferences(ctx context.Context) (*api.Preferences, error) {
	return get[api.Preferences](ctx, c, "/v1/preferences")
}

// Bundles lists the caller's bundles and their account's.
func (c Conn) Bundles(ctx context.Context) ([]api.BundleInfo, error) {
	return list[api.BundleInfo](ctx, c, "/v1/bundles")
}

// Bundle returns one of them.
func (c Conn) Bundle(ctx context.Context, id string) (*api.Bundle, error) {
	return get[api.Bundle](ctx, c, "/v1/bundles/"+id)
}

// WithdrawBundle deletes one of them.
func (c Conn) WithdrawBundle(ctx context.Context, id string) (*api.BundleInfo, error) {
	return remove[api.BundleInfo](ctx, c, "/v1/bundles", id)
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

// Prices returns the gateway's terms.
func (c Conn) Prices(ctx context.Context) (*api.Terms, error) {
	return get[api.Terms](ctx, c, "/v1/prices")
}

// Balance returns what the account has left.
func (c Conn) Balance(ctx context.Context) (*api.Balance, error) {
	return get[api.Balance](ctx, c, "/v1/balance")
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
		page, err := get[api.Page[api.LedgerEntry]](ctx, c, fmt.Sprintf("/v1/ledger?limit=%d&cursor=%s", size, url.QueryEscape(cursor)))
		if err != nil {
			return nil, err
		}
		entries, cursor = append(entries, page.Items...), page.Next
		if cursor == "" || limit > 0 && len(entries) >= limit {
			return entries, nil
		}
	}
}

// Challenge asks for bytes that a wallet must sign.
func (c Conn) Challenge(ctx context.Context, in api.NewChallenge) (*api.Challenge, error) {
	return post[api.Challenge](ctx, c, "/v1/wallet/challenges", in)
}

// WalletKey trades a signed challenge for a key.
func (c Conn) WalletKey(ctx context.Context, in api.WalletProof) (*api.Me, error) {
	return post[api.Me](ctx, c, "/v1/wallet/keys", in)
}

// Deposit makes one try, whatever the backoff says. x402 travels in headers, so it sends
// some more, and returns the answer's even with a refusal.
func (c Conn) Deposit(ctx context.Context, header http.Header, in api.NewDeposit) (deposit api.Deposit, _ http.Header, err error) {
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
