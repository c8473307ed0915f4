package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFileListsRoundTripAndSurviveDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"src/", "a", "é", "è", " ", ".ts"}
	for range 500 {
		entries := make([]fileEntry, random.IntN(20))
		for i := range entries {
			for range random.IntN(6) {
				entries[i].path += pieces[random.IntN(len(pieces))]
			}
			entries[i].dataID = random.Int64() >> random.IntN(63)
		}
		data := encodeFiles(entries)
		if got, err := decodeFiles(data); err != nil || !slices.Equal(got, entries) {
			t.Fatalf("%v came back as %v, %v", entries, got, err)
		}
		if got, err := decodeFiles(data[:len(data)-1]); err == nil {
			t.Fatalf("a cut list was read as %v", got)
		}
		data[random.IntN(len(data))] = byte(random.Uint32())
		_, _ = decodeFiles(data) // it must not panic
	}
}
