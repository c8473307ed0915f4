package extract

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"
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
	reference              // in a shape, the number of a name
)

// Hasher turns a stream of tokens into a fingerprint and a shape. The zero
// value is ready.
type Hasher struct {
	// ShapeOnly keeps the tokens that are added out of the fingerprint, which
	// stored pins depend on.
	ShapeOnly bool

	stream, shape []byte
	names         []string
	numbers       map[string]int
}

// Add appends a token. Different streams never encode alike.
func (h *Hasher) Add(class Class, text string) {
	if !h.ShapeOnly {
		h.stream = appendToken(h.stream, class, text)
	}
	h.shape = appendToken(h.shape, class, text)
}

func appendToken(stream []byte, class Class, text string) []byte {
	stream = binary.AppendUvarint(append(stream, byte(class)), uint64(len(text)))
	return append(stream, text...)
}

// Pos returns the place of the next token, for Refer.
func (h *Hasher) Pos() int { return len(h.shape) }

// Refer says that the tokens added since pos spell a name that refers to other
// code. The shape has the name's number in their place.
func (h *Hasher) Refer(pos int, name string) {
	number, ok := h.numbers[name]
	if !ok {
		if h.numbers == nil {
			h.numbers = map[string]int{}
		}
		number = len(h.names)
		h.numbers[name], h.names = number, append(h.names, strings.Clone(name))
	}
	h.shape = appendToken(h.shape[:pos], reference, strconv.Itoa(number))
}

// Shape returns the shape of the tokens so far, and the names that it numbers.
func (h *Hasher) Shape() (shape string, names []string) { return digest(h.shape), h.names }

// Sum returns the fingerprint, and starts afresh.
func (h *Hasher) Sum() string {
	sum := digest(h.stream)
	*h = Hasher{stream: h.stream[:0], shape: h.shape[:0]}
	return sum
}

func digest(stream []byte) string {
	sum := sha256.Sum256(stream)
	return hex.EncodeToString(sum[:16])
}
