package x402

import (
	"errors"
	"fmt"
	"strings"
)

// Network is a chain with its USDC contract.
type Network struct {
	ID      string // in CAIP-2 form
	Name    string
	ChainID int64
	USDC    Address
	Domain  Domain
}

// FindNetwork knows the only contracts that memo signs for or accepts.
func FindNetwork(id string) (Network, error) {
	known := func(name string, chainID int64, contract, token string) (Network, error) {
		usdc, err := ParseAddress(contract)
		return Network{ID: id, Name: name, ChainID: chainID, USDC: usdc, Domain: Domain{Name: token, Version: "2"}}, err
	}
	switch id {
	case "eip155:8453":
		return known("Base", 8453, "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "USD Coin")
	case "eip155:84532":
		return known("Base Sepolia", 84532, "0x036CbD53842c5426634e7929541eC2318f3dCF7e", "USDC")
	}
	return Network{}, fmt.Errorf("memo does not know the network %.40q; it knows eip155:8453 (Base) and eip155:84532 (Base Sepolia)", id)
}

func (n Network) String() string { return n.Name + " (" + n.ID + ")" }

// Transfer is what a payment does.
type Transfer struct {
	Network Network
	To      Address
	Amount  Amount
}

// Offer asks for the transfer.
func (t Transfer) Offer() Offer {
	return Offer{
		Scheme: Scheme, Network: t.Network.ID, Amount: t.Amount.Units(), Asset: t.Network.USDC.String(), PayTo: t.To.String(),
		MaxTimeoutSeconds: ValiditySeconds, Extra: t.Network.Domain,
	}
}

// Transfer fails unless the offer is for just that amount of a known USDC.
func (o Offer) Transfer(amount Amount) (Transfer, error) {
	network, err := FindNetwork(o.Network)
	if err != nil {
		return Transfer{}, err
	}
	to, err := ParseAddress(o.PayTo)
	switch {
	case o.Scheme != Scheme:
		err = fmt.Errorf("its scheme is %.40q, not %q", o.Scheme, Scheme)
	case !strings.EqualFold(o.Asset, network.USDC.String()) || o.Extra != network.Domain:
		err = fmt.Errorf("its token is not the USDC of %s", network)
	case o.Amount != amount.Units():
		err = fmt.Errorf("it is for %.40q units of USDC, and %s is %s", o.Amount, amount, amount.Units())
	case err != nil || to == Address{}:
		err = errors.New("its payee is not a usable address")
	case o.MaxTimeoutSeconds <= 0:
		err = errors.New("it leaves no time to pay")
	}
	return Transfer{Network: network, To: to, Amount: amount}, err
}

// Check returns what a payment does, if it is well formed and its payer signed
// it. Only the chain knows whether it can be settled.
func (p *Payment) Check() (Transfer, error) {
	a := p.Payload.Authorization
	if p.Version != Version {
		return Transfer{}, fmt.Errorf("it is of x402 version %d, not %d", p.Version, Version)
	}
	t, err := p.Accepted.Transfer(a.Value)
	switch {
	case err != nil:
		return t, err
	case a.To != t.To || min(int64(a.Value), a.ValidAfter, a.ValidBefore) < 0:
		return t, errors.New("its authorization does not fit the offer that it names")
	case !signedBy(a.From, t.Network.digest(a), p.Payload.Signature):
		return t, errors.New("its payer's key did not sign it (contract wallets are not taken)")
	}
	return t, nil
}

// digest is what EIP-712 has the payer sign.
func (n Network) digest(a Authorization) Word {
	domain := hashStruct("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)",
		Keccak(n.Domain.Name), Keccak(n.Domain.Version), Number(n.ChainID), n.USDC.Word())
	message := hashStruct("TransferWithAuthorization(address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)",
		a.From.Word(), a.To.Word(), Number(a.Value), Number(a.ValidAfter), Number(a.ValidBefore), a.Nonce)
	return Keccak("\x19\x01" + string(domain[:]) + string(message[:]))
}

func hashStruct(kind string, fields ...Word) Word {
	var data []byte
	for _, word := range append([]Word{Keccak(kind)}, fields...) {
		data = append(data, word[:]...)
	}
	return Keccak(data)
}
