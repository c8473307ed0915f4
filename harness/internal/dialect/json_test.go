package dialect

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func randomValue(r *rand.Rand, depth int) any {
	switch r.IntN(min(5, 3+depth)) {
	case 0:
		return []any{nil, true, -1.5e30, 7}[r.IntN(4)]
	case 1, 2:
		s := make([]rune, r.IntN(6))
		for i := range s {
			s[i] = []rune("\\\"{}[],: é\n")[r.IntN(11)]
		}
		return string(s)
	case 3:
		return []any{randomValue(r, depth-1), randomValue(r, depth-1)}
	}
	return randomObject(r, depth-1)
}

func randomObject(r *rand.Rand, depth int) map[string]any {
	object := map[string]any{}
	for i := range r.IntN(4) {
		object[string(rune('a'+i))] = randomValue(r, depth)
	}
	return object
}

func TestOnlyAWholeObjectIsReadAndAsEncodingJSONReadsIt(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		data, _ := json.Marshal(randomObject(r, 3))
		if i%2 == 0 {
			data, _ = json.MarshalIndent(json.RawMessage(data), "", " ")
		}
		var want map[string]json.RawMessage
		if err := json.Unmarshal(data, &want); err != nil {
			t.Fatal(err)
		}
		got := map[string]json.RawMessage{}
		members := parseObject(string(data))
		for _, m := range members {
			got[m.key] = json.RawMessage(m.value.Raw)
		}
		if diff := cmp.Diff(want, got); members == nil || diff != "" {
			t.Fatalf("%s:\n%s", data, diff)
		}
		for n := range data {
			if parseObject(string(data[:n])) != nil {
				t.Fatalf("%s passed as whole", data[:n])
			}
		}
	}
}
