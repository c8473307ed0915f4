package workspace_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/memo/memo/workspace"
)

func FuzzParseEvidence(f *testing.F) {
	for _, seed := range []string{
		"src/cart.ts#Cart.total", "./a/../b.ts:40-52", `deploy.yml:"replicas: 3"`, "!calls:a.ts#f->b.ts#g", "imports:a.ts->b.ts",
		"item:0123abcd", "ran:npm test", `said:"we only use pnpm"`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spelling string) {
		e, err := workspace.ParseEvidence(spelling)
		if err != nil {
			return
		}
		if again, err := workspace.ParseEvidence(e.String()); again != e {
			t.Errorf("%q is %+v, and its spelling is %+v: %v", spelling, e, again, err)
		}
	})
}

// Client and gateway both clean a text, so the second time must change nothing.
func FuzzCleanText(f *testing.F) {
	f.Add("password = hunter2hunter2\r\n")
	f.Add("curl -H 'Authorization: Bearer abc123def456ghi789' https://ann:pw@example.com/?token=0123456789abcdef")
	f.Fuzz(func(t *testing.T, text string) {
		once := workspace.CleanText(text)
		if twice := workspace.CleanText(once); twice != once || !utf8.ValidString(once) {
			t.Errorf("%q became %q, and then %q", text, once, twice)
		}
	})
}

func FuzzFilter(f *testing.F) {
	f.Add(`{"types":["fact"],"tags":["Money"],"paths":["src/"],"since":"2020-01-01T00:00:00Z"}`,
		`{"type":"fact","tags":["money"],"evidence":["src/a.ts#f"],"time":"2021-01-01T00:00:00Z"}`)
	f.Fuzz(func(t *testing.T, filterJSON, itemJSON string) {
		var filter workspace.Filter
		var it workspace.Item
		if json.Unmarshal([]byte(filterJSON), &filter) != nil || json.Unmarshal([]byte(itemJSON), &it) != nil || !filter.Match(&it) {
			return
		}
		if filter.Paths, filter.Tags = it.Paths(), it.Tags; !filter.Match(&it) {
			t.Errorf("%+v is not found by its own paths and tags", it)
		}
	})
}
