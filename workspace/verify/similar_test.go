package verify

import (
	"testing"

	"github.com/memo/memo/workspace"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want workspace.Likeness
	}{
		{"Upload retries 3 times", "Upload logs to stderr", workspace.Unrelated},
		{"Upload retries 3 times", "Download retries 5 times", workspace.Unrelated},
		{"Use pnpm", "Use tabs", workspace.Unrelated},
		{"…", "!", workspace.Unrelated},
		{"Cart totals are stored in cents", "The cart's total is stored in cents", workspace.NearDuplicate},
		{"Never run migrations in production", "Don't run migrations in production", workspace.NearDuplicate},
		{"The worker retries failed uploads", "The worker retries failed upload", workspace.NearDuplicate},
		{"Upload retries 3 times", "Upload retries 5 times", workspace.Contradiction},
		{"The cache is thread safe", "The cache isn't thread safe", workspace.Contradiction},
		{"Always squash commits before merging", "Never squash commits before merging", workspace.Contradiction},
		{"Totals are in cents", "Totals are in dollars", workspace.Contradiction},
	} {
		if got, back := Compare(c.a, c.b), Compare(c.b, c.a); got != c.want || back != c.want {
			t.Errorf("%q and %q are %q (reversed, %q), want %q", c.a, c.b, got, back, c.want)
		}
	}
}
