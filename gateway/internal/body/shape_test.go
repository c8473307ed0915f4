package body

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
)

// randomJSON returns a value, and the objects and list entries that it has. An
// empty list counts as one entry.
func randomJSON(random *rand.Rand, depth int) (value any, values int) {
	texts := []string{``, `\`, `"`, `\"`, `[{,`, `}]`, `é\\",[`}
	list, object := []any{}, map[string]any{}
	switch kind := random.IntN(3); {
	case kind == 0 || depth == 0:
		return texts[random.IntN(len(texts))], 0
	case kind == 1:
		for range random.IntN(5) {
			entry, n := randomJSON(random, depth-1)
			list, values = append(list, entry), values+n
		}
		return list, values + max(len(list), 1)
	}
	for _, key := range texts[:random.IntN(len(texts))] {
		field, n := randomJSON(random, depth-1)
		object[key], values = field, values+n
	}
	return object, values + 1
}

func TestAShapeCountsWhatTheDecoderWouldMake(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		value, want := randomJSON(random, 4)
		body, err := json.Marshal(value)
		if got := shapeOf(body); err != nil || got.values != want || got.tooDeep {
			t.Fatalf("%s: got %+v, want %d values (%v)", body, got, want, err)
		}
		if cut := shapeOf(body[:random.IntN(len(body))]); cut.values > want {
			t.Fatalf("a part of %s has %d values", body, cut.values)
		}
	}
}
