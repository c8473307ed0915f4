package graph

import (
	"slices"
	"testing"
)

func FuzzDecodeFiles(f *testing.F) {
	f.Add(encodeFiles([]fileEntry{{"src/a.ts", 1}, {"src/b.ts", 300}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if entries, err := decodeFiles(data); err == nil {
			if again, err := decodeFiles(encodeFiles(entries)); !slices.Equal(again, entries) {
				t.Errorf("%v came back as %v: %v", entries, again, err)
			}
		}
	})
}
