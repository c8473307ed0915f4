package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

type fixture struct {
	testing.TB
	db *database.DB
}

func newIndex(t testing.TB, items ...*workspace.Item) fixture {
	db, err := database.Open(t.Context(), dbtest.New(t), []string{Tables + search.Indexes})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	if err := UsePgvector(t.Context(), db); err != nil {
		t.Fatal(err)
	}
	x := fixture{t, db}
	x.apply(Add, items...)
	return x
}

func (x fixture) apply(change func(*database.Tx, string, ...*workspace.Item) error, items ...*workspace.Item) {
	x.Helper()
	x.in(func(tx *database.Tx) error { return change(tx, "w", items...) })
}

func (x fixture) in(do func(*database.Tx) error) {
	x.Helper()
	if err := x.db.Write(x.Context(), []database.Lock{{Name: "test"}}, do); err != nil {
		x.Fatal(err)
	}
}

type Query struct {
	Member, Text string
	Near         map[string]float64
	Embedding    *Embedding
	Filter       workspace.Filter
	Limit        int // 20 if zero
	Now          time.Time
}

func (x fixture) read(q Query, do func(*search.Reader, rank.Query) error) {
	x.Helper()
	x.in(func(tx *database.Tx) error {
		query := rank.Query{Text: q.Text, Near: q.Near, Filter: q.Filter, Now: q.Now}
		reader, err := Open(tx, "w", q.Member, &query, q.Embedding)
		if err != nil {
			return err
		}
		return do(reader, query)
	})
}

func (x fixture) find(q Query) (matches []rank.Match) {
	x.Helper()
	if q.Limit == 0 {
		q.Limit = 20
	}
	x.read(q, func(reader *search.Reader, query rank.Query) error {
		ranking, err := rank.Find(reader, query)
		if err == nil {
			matches, err = ranking.Next(q.Limit)
		}
		return err
	})
	return matches
}

func (x fixture) want(q Query, ids ...string) {
	x.Helper()
	var got []string
	for _, m := range x.find(q) {
		got = append(got, m.ID)
	}
	if !slices.Equal(got, ids) {
		x.Errorf("%+v found %v, want %v", q, got, ids)
	}
}

func note(id, text string, evidence ...string) *workspace.Item {
	return &workspace.Item{
		ID: id, Type: workspace.Fact, Text: text, Author: "Ann", AuthorID: "ann", Visibility: workspace.Shared,
		Time: time.Unix(1e9, 0), Proof: workspace.Proof{Evidence: evidence},
	}
}

func TestFindsTextTagsAndEvidence(t *testing.T) {
	tagged := note("tag", "ask first")
	tagged.Tags = []string{"billing"}
	rejected := note("rejected", "billing retries")
	rejected.Gate = workspace.GateRejected
	x := newIndex(t, tagged, rejected, note("symbol", "it is capped", "src/net.ts#maxRetryBudget"), note("cjk", "重试parseURL时缓存失效"))
	for query, id := range map[string]string{"billing": "tag", "retries": "symbol", "src/net.ts": "symbol", "缓存": "cjk", "parseURL": "cjk"} {
		x.want(Query{Text: query}, id)
	}
}

func TestAnyQueryIsPlainText(t *testing.T) {
	x := newIndex(t, note("quote", `foo"bar`), note("path", "see pkg/x.go:12"))
	x.want(Query{Text: `foo"bar`}, "quote")
	x.want(Query{Text: "pkg/x.go:12"}, "path")
	for _, query := range []string{"a-b", "NOT", "*", "", "'; --", "\x01fact", "\x00"} {
		x.want(Query{Text: query})
	}
}

func TestPrivateItemMovesNoOneElsesScore(t *testing.T) {
	x := newIndex(t, note("shared", "the cache is cold"), note("other", "deploys are slow"))
	query := Query{Member: "bob", Text: "cache canary"}
	before := x.find(query)
	private := note("private", "cache canary")
	private.Visibility = workspace.Private
	x.apply(Add, private)
	if diff := cmp.Diff(before, x.find(query)); diff != "" {
		t.Error(diff)
	}
	x.want(Query{Member: "ann", Text: query.Text}, "private", "shared")
}

func TestChangedIndexEqualsAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	x := newIndex(t)
	var live []*workspace.Item
	for round := range 12 {
		batch := make([]*workspace.Item, 1+random.IntN(300))
		for i := range batch {
			batch[i] = note(fmt.Sprint(round, "-", i), strings.Repeat("common ", 1+random.IntN(150))+fmt.Sprint("w", random.IntN(40)))
		}
		x.apply(Add, batch...)
		var removed []*workspace.Item
		live = slices.DeleteFunc(append(live, batch...), func(it *workspace.Item) bool {
			gone := random.IntN(8) == 0
			if gone {
				removed = append(removed, it)
			}
			return gone
		})
		x.apply(Remove, removed...)
	}
	query := Query{Text: "common w7", Limit: 5000}
	got := x.find(query)
	random.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
	if diff := cmp.Diff(newIndex(t, live...).find(query), got); diff != "" || len(got) != len(live) {
		t.Errorf("found %d of %d\n%s", len(got), len(live), diff)
	}
	x.apply(Remove, live...)
	var rows int
	x.in(func(tx *database.Tx) error {
		tx.Get([]any{&rows}, `SELECT (SELECT count(*) FROM search_postings) + (SELECT count(*) FROM search_docs)`)
		return nil
	})
	if rows != 0 {
		t.Errorf("%d rows outlive their items", rows)
	}
}

// BenchmarkAddOne commits one 30-word item at a time to an index of 100,000.
func BenchmarkAddOne(b *testing.B) {
	words := rand.NewZipf(rand.New(rand.NewPCG(7, 8)), 1.1, 3, 20_000)
	next := func() *workspace.Item {
		var text strings.Builder
		for range 30 {
			fmt.Fprint(&text, "w", words.Uint64(), " ")
		}
		return note(workspace.NewID(), text.String(), "src/cart.ts#Cart.total")
	}
	items := make([]*workspace.Item, 100_000)
	for i := range items {
		items[i] = next()
	}
	x := newIndex(b, items...)
	for b.Loop() {
		x.apply(Add, next())
	}
}
