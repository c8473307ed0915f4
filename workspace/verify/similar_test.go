package verify

import "testing"

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want Likeness
	}{
		{"Upload retries 3 times", "Upload logs to stderr", Unrelated},
		{"Upload retries 3 times", "Download retries 5 times", Unrelated},
		{"Use pnpm", "Use tabs", Unrelated},
		{"…", "!", Unrelated},
		{"Cart totals are stored in cents", "The cart's total is stored in cents", NearDuplicate},
		{"Never run migrations in production", "Don't run migrations in production", NearDuplicate},
		{"The worker retries failed uploads", "The worker retries failed upload", NearDuplicate},
		{"Upload retries 3 times", "Upload retries 5 times", Contradiction},
		{"The cache is thread safe", "The cache isn't thread safe", Contradiction},
		{"Always squash commits before merging", "Never squash commits before merging", Contradiction},
		{"Totals are in cents", "Totals are in dollars", Contradiction},
	} {
		if got, back := Compare(c.a, c.b), Compare(c.b, c.a); got != c.want || back != c.want {
			t.Errorf("%q and %q are %q (reversed, %q), want %q", c.a, c.b, got, back, c.want)
		}
	}
}
