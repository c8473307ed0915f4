// Package x402 is the part of the x402 payment protocol that memo speaks: version
// 2, the scheme "exact", and USDC moved by an EIP-3009 authorization. It does no I/O.
package x402

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
)

// What memo speaks.
const (
	Version = 2
	Scheme  = "exact"
)

// The protocol's headers. Each holds JSON in base64.
const (
	RequiredHeader  = "Payment-Required"  // a Required
	SignatureHeader = "Payment-Signature" // a Payment
	ResponseHeader  = "Payment-Response"  // a Settlement
)

// ValiditySeconds is the longest that memo asks or signs for.
const ValiditySeconds = 300

// Required is a seller's answer to a request without a payment.
type Required struct {
	Version  int      `json:"x402Version"`
	Error    string   `json:"error,omitempty"`
	Resource Resource `json:"resource"`
	Accepts  []Offer  `json:"accepts"`
}

// Resource is what is being paid for.
type Resource struct {
	URL         string `json:"url"`
	Description string `json:"description,omitempty"`
	MimeType    string `json:"mimeType,omitempty"`
}

// Offer is one way to pay, which the protocol calls payment requirements.
type Offer struct {
	Scheme            string `json:"scheme"`
	Network           string `json:"network"`
	Amount            string `json:"amount"`
	Asset             string `json:"asset"`
	PayTo             string `json:"payTo"`
	MaxTimeoutSeconds int64  `json:"maxTimeoutSeconds"`
	Extra             Domain `json:"extra"`
}

// Domain is the token's part of the EIP-712 domain.
type Domain struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Payment is a buyer's answer to an Offer.
type Payment struct {
	Version  int      `json:"x402Version"`
	Resource Resource `json:"resource,omitzero"`
	Accepted Offer    `json:"accepted"`
	Payload  Signed   `json:"payload"`
}

// Signed is an authorization with its signature.
type Signed struct {
	Signature     string        `json:"signature"`
	Authorization Authorization `json:"authorization"`
}

// Authorization lets whoever holds it move Value once, between two Unix times.
type Authorization struct {
	From        Address `json:"from"`
	To          Address `json:"to"`
	Value       Amount  `json:"value,string"`
	ValidAfter  int64   `json:"validAfter,string"`
	ValidBefore int64   `json:"validBefore,string"`
	Nonce       Word    `json:"nonce"`
}

// Settlement is what became of a Payment.
type Settlement struct {
	Success     bool   `json:"success"`
	ErrorReason string `json:"errorReason,omitempty"`
	Transaction string `json:"transaction"`
	Network     string `json:"network"`
	Payer       string `json:"payer,omitempty"`
	Amount      string `json:"amount,omitempty"`
}

// Encode returns a header's value.
func Encode[T Required | Payment | Settlement](message T) string {
	data, _ := json.Marshal(message) // these types always encode
	return base64.StdEncoding.EncodeToString(data)
}

// Decode reads a header's value.
func Decode[T Required | Payment | Settlement](header string) (message T, err error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(header, "="))
	if err != nil {
		return message, errors.New("it is not base64")
	}
	err = json.Unmarshal(data, &message)
	return message, err
}
