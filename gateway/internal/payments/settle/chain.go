package settle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/memo/memo/internal/endpoint"
	"github.com/memo/memo/internal/x402"
)

// Chain reads a chain through a node's JSON-RPC.
type Chain struct{ node endpoint.Endpoint }

// NewChain does not call the node.
func NewChain(address string) (*Chain, error) {
	if _, ok := endpoint.Parse(address); !ok {
		return nil, errors.New("the chain's node is not a URL; write it as https://HOST/PATH")
	}
	return &Chain{endpoint.Endpoint{URL: address}}, nil
}

// Outcome is what a chain says of a payment. With neither field set, it may yet move.
type Outcome struct {
	Transaction string // that moved it
	Never       string // why it never will
}

// quantity is a number as JSON-RPC spells it.
type quantity int64

func (q quantity) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%#x", int64(q)), nil }

func (q *quantity) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 0, 64)
	*q = quantity(n)
	return err
}

type block struct{ Number, Timestamp quantity }

type event struct {
	Address         x402.Address
	Topics          []x402.Word
	Data            string
	LogIndex        quantity
	TransactionHash x402.Word
}

func ask[T any](ctx context.Context, c *Chain, method string, params ...any) (result T, err error) {
	var answer struct {
		Result json.RawMessage
		Error  struct{ Message string }
	}
	err = post(ctx, c.node, askTimeout, map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": append([]any{}, params...)}, &answer)
	if err == nil && (len(answer.Result) == 0 || string(answer.Result) == "null") {
		err = fmt.Errorf("no result: %.200s", answer.Error.Message)
	}
	if err == nil {
		err = json.Unmarshal(answer.Result, &result)
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", method, err)
	}
	return result, nil
}

// Outcome finds out about a payment that was still unused at the given time.
func (c *Chain) Outcome(ctx context.Context, p *x402.Payment, unusedAt time.Time) (Outcome, error) {
	network, err := x402.FindNetwork(p.Accepted.Network)
	if err != nil {
		return Outcome{}, err
	}
	if id, err := ask[quantity](ctx, c, "eth_chainId"); err != nil {
		return Outcome{}, err
	} else if int64(id) != network.ChainID {
		return Outcome{}, fmt.Errorf("the node is of chain %d, not of %s", id, network)
	}
	head, err := ask[block](ctx, c, "eth_getBlockByNumber", "latest", false)
	if err != nil {
		return Outcome{}, err
	}
	a, selector := p.Payload.Authorization, x402.Keccak("authorizationState(address,bytes32)")
	from := a.From.Word()
	call := map[string]any{"to": network.USDC, "data": fmt.Sprintf("0x%x%x%x", selector[:4], from[:], a.Nonce[:])}
	used, err := ask[x402.Word](ctx, c, "eth_call", call, head.Number)
	switch {
	case err != nil:
		return Outcome{}, err
	case used != x402.Word{}:
		return c.useOf(ctx, network.USDC, a, unusedAt, head)
	case int64(head.Timestamp) >= a.ValidBefore:
		return Outcome{Never: "the authorization expired unused"}, nil
	}
	return Outcome{}, nil
}

// useOf looks for the transfer itself. A used nonce proves nothing, because its
// owner can cancel it, or spend it on another authorization.
func (c *Chain) useOf(ctx context.Context, token x402.Address, a x402.Authorization, unusedAt time.Time, head block) (Outcome, error) {
	const clockSlack = 5 * time.Minute
	first, firstErr := c.blockAt(ctx, unusedAt.Add(-clockSlack).Unix(), head)
	last, lastErr := c.blockAt(ctx, a.ValidBefore, head)
	if err := errors.Join(firstErr, lastErr); err != nil {
		return Outcome{}, err
	}
	kinds := []x402.Word{x402.Keccak("AuthorizationUsed(address,bytes32)"), x402.Keccak("AuthorizationCanceled(address,bytes32)")}
	uses, err := ask[[]event](ctx, c, "eth_getLogs",
		map[string]any{"address": token, "fromBlock": first, "toBlock": last, "topics": []any{kinds, a.From.Word(), a.Nonce}})
	if err != nil {
		return Outcome{}, err
	} else if len(uses) == 0 {
		return Outcome{}, errors.New("the nonce is used, and the node has no event that says how")
	}
	use := uses[0]
	receipt, err := ask[struct{ Logs []event }](ctx, c, "eth_getTransactionReceipt", use.TransactionHash)
	if err != nil {
		return Outcome{}, err
	}
	for _, e := range receipt.Logs {
		// USDC marks the authorization as used, and transfers next.
		if e.LogIndex == use.LogIndex+1 && len(use.Topics) > 0 && use.Topics[0] == kinds[0] && e.Address == token && e.transfers(a) {
			return Outcome{Transaction: use.TransactionHash.String()}, nil
		}
	}
	return Outcome{Never: "the wallet cancelled the authorization, or used its nonce for another"}, nil
}

func (e event) transfers(a x402.Authorization) bool {
	want := []x402.Word{x402.Keccak("Transfer(address,address,uint256)"), a.From.Word(), a.To.Word()}
	return slices.Equal(e.Topics, want) && e.Data == x402.Number(a.Value).String()
}

// blockAt returns the first block of that time or later, or else the head. Nodes
// search only short ranges for events.
func (c *Chain) blockAt(ctx context.Context, unix int64, head block) (quantity, error) {
	low, high := quantity(0), head.Number
	for low < high {
		middle, err := ask[block](ctx, c, "eth_getBlockByNumber", (low+high)/2, false)
		switch {
		case err != nil:
			return 0, err
		case int64(middle.Timestamp) < unix:
			low = (low+high)/2 + 1
		default:
			high = (low + high) / 2
		}
	}
	return low, nil
}
