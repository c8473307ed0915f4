package x402test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/memo/memo/internal/x402"
)

func quantity(n int64) string { return fmt.Sprintf("%#x", n) }

func (n *Network) blockNumber(text string) int64 {
	if number, err := strconv.ParseInt(text, 0, 64); err == nil {
		return number
	}
	return n.head()
}

// node answers the calls that a gateway makes.
func (n *Network) node(method string, params []json.RawMessage) any {
	network, _ := x402.FindNetwork(NetworkID)
	if method == "eth_chainId" {
		return quantity(network.ChainID)
	}
	var text string
	var query struct {
		Data, FromBlock, ToBlock string
		Topics                   []x402.Word
	}
	var hash x402.Word
	switch method {
	case "eth_getBlockByNumber":
		_ = json.Unmarshal(params[0], &text)
		return object{"number": quantity(n.blockNumber(text)), "timestamp": quantity(n.genesis + n.blockNumber(text))}
	case "eth_call":
		_ = json.Unmarshal(params[0], &query)
		data, _ := hex.DecodeString(query.Data[len("0x12345678"):])
		if _, used := n.uses[transactionOf(x402.Word(data), x402.Word(data[32:]))]; used {
			return x402.Number(int64(1))
		}
		return x402.Word{}
	case "eth_getLogs":
		_ = json.Unmarshal(params[0], &query) // the first topic is a list, and is skipped
		hash = transactionOf(query.Topics[1], query.Topics[2])
		if u, used := n.uses[hash]; used && n.blockNumber(query.FromBlock) <= u.block && u.block <= n.blockNumber(query.ToBlock) {
			return n.events(network.USDC, hash)[:1]
		}
		return []object{}
	}
	_ = json.Unmarshal(params[0], &hash)
	return object{"logs": n.events(network.USDC, hash)}
}

func (n *Network) events(token x402.Address, hash x402.Word) []object {
	u := n.uses[hash]
	event := func(index int64, data, kind string, second x402.Word) object {
		topics := []x402.Word{x402.Keccak(kind), u.From.Word(), second}
		return object{"address": token, "transactionHash": hash, "logIndex": quantity(index), "data": data, "topics": topics}
	}
	return []object{
		event(0, "0x", "AuthorizationUsed(address,bytes32)", u.Nonce),
		event(1, x402.Number(u.Value).String(), "Transfer(address,address,uint256)", u.To.Word()),
	}
}
