package x402

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"strings"

	"golang.org/x/crypto/sha3"
)

// Address is an account or a contract on a chain.
type Address [20]byte

// ParseAddress checks the EIP-55 checksum of an address in mixed case. Its errors
// do not repeat the text, which may be a private key.
func ParseAddress(text string) (a Address, err error) {
	if !decodeHex(a[:], text) {
		return a, errors.New("an address is 0x and 40 hex digits")
	}
	if digits := text[2:]; digits != strings.ToLower(digits) && digits != strings.ToUpper(digits) && text != a.String() {
		return a, errors.New("the address fails its checksum, so it has a typo; copy it again")
	}
	return a, nil
}

// String spells the address with its checksum.
func (a Address) String() string {
	digits := []byte(hex.EncodeToString(a[:]))
	sum := Keccak(digits)
	for i, digit := range digits {
		if digit >= 'a' && sum[i/2]<<(i%2*4)&0x80 != 0 {
			digits[i] -= 'a' - 'A'
		}
	}
	return "0x" + string(digits)
}

// MarshalText is String.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText is ParseAddress.
func (a *Address) UnmarshalText(text []byte) (err error) {
	*a, err = ParseAddress(string(text))
	return err
}

// Word pads the address as a contract takes it.
func (a Address) Word() (w Word) {
	copy(w[len(w)-len(a):], a[:])
	return w
}

// Word is 32 bytes: a hash, a nonce, or a contract's argument.
type Word [32]byte

// Number pads a number that is not negative.
func Number[T ~int64](n T) (w Word) {
	binary.BigEndian.PutUint64(w[24:], uint64(n))
	return w
}

func (w Word) String() string { return "0x" + hex.EncodeToString(w[:]) }

// MarshalText is String.
func (w Word) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// UnmarshalText reads what String writes.
func (w *Word) UnmarshalText(text []byte) error {
	if !decodeHex(w[:], string(text)) {
		return errors.New("a hash or a nonce is 0x and 64 hex digits")
	}
	return nil
}

// decodeHex reports whether text is 0x and just enough digits to fill into.
func decodeHex(into []byte, text string) bool {
	digits, prefixed := strings.CutPrefix(text, "0x")
	if !prefixed || len(digits) != 2*len(into) {
		return false
	}
	_, err := hex.Decode(into, []byte(digits))
	return err == nil
}

// Keccak is Ethereum's hash, which differs from SHA-3 in its padding.
func Keccak[T string | []byte](data T) Word {
	h := sha3.NewLegacyKeccak256()
	_, _ = h.Write([]byte(data))
	return Word(h.Sum(nil))
}
