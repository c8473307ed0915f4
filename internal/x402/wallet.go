package x402

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/decred/dcrd/dcrec/secp256k1/v4"
	"github.com/decred/dcrd/dcrec/secp256k1/v4/ecdsa"
)

// Wallet signs with a private key.
type Wallet struct {
	Address Address
	// sign holds the key where no formatting or encoding can reach it.
	sign func(digest Word) []byte
}

// ParseWallet reads a private key. Its errors repeat no part of it.
func ParseWallet(privateKey string) (*Wallet, error) {
	var raw [32]byte
	if !decodeHex(raw[:], "0x"+strings.TrimPrefix(strings.ToLower(strings.TrimSpace(privateKey)), "0x")) {
		return nil, errors.New("a private key is 64 hex digits, with or without 0x; an address or a seed phrase will not do")
	}
	var scalar secp256k1.ModNScalar
	if overflow := scalar.SetBytes(&raw); overflow != 0 || scalar.IsZero() {
		return nil, errors.New("the number is outside the range of private keys; export the key from the wallet again")
	}
	key := secp256k1.NewPrivateKey(&scalar)
	return &Wallet{Address: addressOf(key.PubKey()), sign: func(digest Word) []byte { return ecdsa.SignCompact(key, digest[:], false) }}, nil
}

func addressOf(key *secp256k1.PublicKey) Address {
	sum := Keccak(key.SerializeUncompressed()[1:])
	return Address(sum[12:])
}

// signature moves the recovery byte to the end, where Ethereum has it.
func (w *Wallet) signature(digest Word) string {
	compact := w.sign(digest)
	return "0x" + hex.EncodeToString(compact[1:]) + hex.EncodeToString(compact[:1])
}

func signedBy(signer Address, digest Word, signature string) bool {
	var raw [65]byte
	if !decodeHex(raw[:], signature) {
		return false
	}
	const firstRecoveryCode = 27 // some wallets count from 0
	if raw[64] < 2 {
		raw[64] += firstRecoveryCode
	}
	key, compressed, err := ecdsa.RecoverCompact(append([]byte{raw[64]}, raw[:64]...), digest[:])
	return err == nil && !compressed && addressOf(key) == signer
}

// Pay signs the first offer that is for just that amount of a known USDC.
func (w *Wallet) Pay(required Required, amount Amount, now time.Time) (*Payment, error) {
	var nonce Word
	_, _ = rand.Read(nonce[:]) // it never fails
	return w.pay(required, amount, now, nonce)
}

func (w *Wallet) pay(required Required, amount Amount, now time.Time, nonce Word) (*Payment, error) {
	if required.Version != Version {
		return nil, fmt.Errorf("it is of x402 version %d, not %d", required.Version, Version)
	}
	err := errors.New("it names no way to pay")
	for _, offer := range required.Accepts {
		var t Transfer
		if t, err = offer.Transfer(amount); err != nil {
			continue
		}
		a := Authorization{From: w.Address, To: t.To, Value: amount, ValidBefore: now.Unix() + min(offer.MaxTimeoutSeconds, ValiditySeconds), Nonce: nonce}
		signed := Signed{Signature: w.signature(t.Network.digest(a)), Authorization: a}
		return &Payment{Version: Version, Resource: required.Resource, Accepted: offer, Payload: signed}, nil
	}
	return nil, err
}

// KeyRequest is what a wallet signs to get a key from a gateway. The signer fills
// it in, so that one gateway cannot pass on another's challenge.
type KeyRequest struct {
	Gateway   string
	Wallet    Address
	Challenge Word
	Recover   bool
}

// digest is of a personal message (EIP-191), which no contract takes for a payment.
func (r KeyRequest) digest() Word {
	action := "Issue a memo key."
	if r.Recover {
		action = "Issue a memo key, and revoke the earlier ones."
	}
	text := fmt.Sprintf("%s\nGateway: %s\nWallet: %s\nChallenge: %s", action, r.Gateway, r.Wallet, r.Challenge)
	return Keccak(fmt.Sprintf("\x19Ethereum Signed Message:\n%d%s", len(text), text))
}

// Sign returns the wallet's signature of a request.
func (w *Wallet) Sign(r KeyRequest) string { return w.signature(r.digest()) }

// SignedWith reports whether that is its wallet's signature of the request.
func (r KeyRequest) SignedWith(signature string) bool {
	return signedBy(r.Wallet, r.digest(), signature)
}
