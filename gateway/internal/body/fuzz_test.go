package body

import (
	"encoding/json"
	"testing"
)

// A batch is counted before it is decoded, and must never be counted short.
func FuzzShapeOf(f *testing.F) {
	f.Add([]byte(`{"items": [{"text": "a\"],[", "tags": [1, 2]}, {}], "keys": []}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		s := shapeOf(body)
		var lists map[string][]json.RawMessage
		if s.tooDeep || json.Unmarshal(body, &lists) != nil {
			return
		}
		for _, list := range lists {
			if len(list) > max(s.batch, 1) || len(list) > s.values {
				t.Errorf("%q has a list of %d, and the shape %+v", body, len(list), s)
			}
		}
	})
}
