package workspace

import (
	"crypto/rand"
	"encoding/hex"
	"strings"
)

const (
	idLength      = 32
	shortIDLength = 8
	minIDPrefix   = 4
)

// NewID returns 128 random bits as hex.
func NewID() string {
	var id [idLength / 2]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// ShortID returns the prefix by which an id is shown.
func ShortID(id string) string { return id[:min(len(id), shortIDLength)] }

// IsID reports whether s is a whole id.
func IsID(s string) bool { return len(s) == idLength && IsIDPrefix(s) }

// IsIDPrefix reports whether s is an id, or enough of one to look up.
func IsIDPrefix(s string) bool {
	return len(s) >= minIDPrefix && len(s) <= idLength && strings.Trim(s, "0123456789abcdef") == ""
}
