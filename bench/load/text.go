package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/memo/memo/workspace"
)

// An author makes up notes and tasks. Words follow Zipf's law, less the commonest,
// which would be stop words: the top one is in about a sixth of the notes.
type author struct {
	*rand.Rand
	ranks *rand.Zipf
}

func newAuthor(seed int) author {
	const vocabulary, stopWords = 30_000, 20
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	return author{random, rand.NewZipf(random, 1.05, stopWords, vocabulary)}
}

// word spells a number so that no stemmer changes it.
func word(n uint64) string {
	const consonants, vowels = "bdfgkmnprtvz", "aiou"
	var letters []byte
	for ; n > 0 || len(letters) < 4; n /= uint64(len(consonants) * len(vowels)) {
		letters = append(letters, consonants[n%12], vowels[n/12%4])
	}
	return string(letters) + "k"
}

func (a author) phrase(fewest, most int) string {
	words := make([]string, fewest+a.IntN(most-fewest+1))
	for i := range words {
		words[i] = word(a.ranks.Uint64())
	}
	return strings.Join(words, " ")
}

func (a author) task() string { return a.phrase(3, 8) }

func (a author) file() string {
	n := a.Uint64N(3000)
	return fmt.Sprintf("src/%s/%s.ts", word(1000+n/50), word(2000+n))
}

func (a author) note(session string) workspace.Item {
	it := workspace.Item{ID: workspace.NewID(), Text: a.phrase(12, 28), Type: workspace.Fact}
	if others := []workspace.Type{workspace.Gotcha, workspace.Fix, workspace.Decision, workspace.Convention}; a.IntN(3) == 0 {
		it.Type = others[a.IntN(len(others))]
	}
	it.Session, it.Gate, it.Evidence = session, workspace.GateAccepted, []string{a.file() + "#" + word(a.ranks.Uint64())}
	it.Pins = []workspace.Pin{{Version: workspace.PinVersion, Commit: workspace.NewID(), FileHash: workspace.NewID(), Fingerprint: workspace.NewID()}}
	return it
}
