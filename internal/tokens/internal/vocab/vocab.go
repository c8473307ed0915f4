// Package vocab knows which byte strings are a single token in every tokenizer
// that the estimate is calibrated on. It holds them as a Bloom filter, which is
// read in place and so costs nothing at start-up.
package vocab

import _ "embed" // for the filter

// MaxPiece is the length in bytes of the longest piece that the filter holds.
const MaxPiece = 20

const (
	filterBits = 1 << 21
	probes     = 14
)

//go:embed filter.bin
var filter string

// Longest returns the length of the longest piece that s starts with. Every
// single byte is a piece.
func Longest(s string) int {
	var hashes [MaxPiece + 1]uint64
	n := min(len(s), MaxPiece)
	for i := range n {
		hashes[i+1] = extend(hashes[i], s[i])
	}
	for n > 1 && !holds(hashes[n]) {
		n--
	}
	return n
}

// Build returns the filter of a vocabulary.
func Build(pieces []string) []byte {
	bits := make([]byte, filterBits/8)
	for _, piece := range pieces {
		var hash uint64
		for i := range len(piece) {
			hash = extend(hash, piece[i])
		}
		for i := range uint64(probes) {
			bit := probe(hash, i)
			bits[bit/8] |= 1 << (bit % 8)
		}
	}
	return bits
}

func holds(hash uint64) bool {
	for i := range uint64(probes) {
		if bit := probe(hash, i); filter[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

func extend(hash uint64, c byte) uint64 {
	hash = (hash + uint64(c) + 1) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func probe(hash, i uint64) uint64 { return (hash + i*(hash>>32|1)) % filterBits }
