package extract

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Class tells apart tokens that are spelled alike.
type Class byte

// The classes of token. Fingerprints depend on these numbers.
const (
	Code      Class = iota // a keyword, a name, a number, punctuation
	Text                   // the content of a string or the like
	Key                    // the name of a property, quoted or not
	Mark                   // structure that the source does not spell, such as a statement's end
	OwnName                // the name of the symbol itself
	OwnerName              // the name of the class or type that a method belongs to
)

// Hasher turns a stream of tokens into a fingerprint. The zero value is ready.
type Hasher struct{ stream []byte }

// Add appends a token. Different streams never encode alike.
func (h *Hasher) Add(class Class, text string) {
	h.stream = append(h.stream, byte(class))
	h.stream = binary.AppendUvarint(h.stream, uint64(len(text)))
	h.stream = append(h.stream, text...)
}

// Sum returns the fingerprint, and empties the stream.
func (h *Hasher) Sum() string {
	sum := sha256.Sum256(h.stream)
	h.stream = h.stream[:0]
	return hex.EncodeToString(sum[:16])
}
