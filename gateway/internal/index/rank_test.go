package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

func with(it *workspace.Item, change func(*workspace.Item)) *workspace.Item {
	change(it)
	return it
}

func ids(matches []rank.Match) (list []string) {
	for _, m := range matches {
		list = append(list, m.ID)
	}
	return list
}

func TestNearCodeIsFoundWithoutWords(t *testing.T) {
	x := newIndex(t, note("callee", "rounds down", "a.ts#round"), note("file", "is generated", "b.ts:3-9"), note("far", "is slow", "a.ts#other"))
	x.want(Query{Text: "checkout", Near: map[string]float64{"a.ts#round": 0.6, "b.ts": 0.3}}, "callee", "file")
}

func TestSessionLiftsOnlyNeighboursThatMatch(t *testing.T) {
	inSession := func(it *workspace.Item) { it.Session = "s" }
	x := newIndex(t, with(note("neighbour", "cache warms"), inSession), with(note("best", "cache eviction"), inSession),
		with(note("unrelated", "lunch"), inSession), note("stranger", "cache cools"))
	x.want(Query{Text: "cache eviction"}, "best", "neighbour", "stranger")
}

func TestEdgesLeadBothWaysButNotIntoPrivateItems(t *testing.T) {
	edge := func(to string) func(*workspace.Item) {
		return func(it *workspace.Item) { it.Edges = []workspace.Edge{{Kind: workspace.DependsOn, To: to}} }
	}
	secret := with(note("secret", "canary"), edge("hit"))
	secret.Visibility = workspace.Private
	x := newIndex(t, note("target", "one"), with(note("hit", "cache"), edge("target")), with(note("source", "two"), edge("hit")), secret)
	x.want(Query{Member: "bob", Text: "cache"}, "hit", "target", "source")
}

func TestTypeAndAgeOrderEqualMatches(t *testing.T) {
	items := []*workspace.Item{
		with(note("gotcha", "cache"), func(it *workspace.Item) { it.Type = workspace.Gotcha }),
		note("new", "cache"),
		with(note("old", "cache"), func(it *workspace.Item) { it.Time = it.Time.AddDate(-1, 0, 0) }),
	}
	for i := range 200 {
		items = append(items, with(note(fmt.Sprint(i), "cache"), func(it *workspace.Item) { it.Type = workspace.Observation }))
	}
	newIndex(t, items...).want(Query{Text: "cache", Limit: 4, Now: items[0].Time}, "gotcha", "new", "old", "99")
}

func TestHigherLimitOnlyAddsToTheEnd(t *testing.T) {
	x, _ := randomIndex(t)
	all := ids(x.find(Query{Text: "common rare", Limit: 300}))
	for _, limit := range []int{1, 20, 50, 51, 120} {
		x.want(Query{Text: "common rare", Limit: limit}, all[:limit]...)
	}
}

func randomIndex(t *testing.T) (fixture, []*workspace.Item) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	items := make([]*workspace.Item, 300)
	for i := range items {
		it := note(fmt.Sprint(i), "common "+pick("rare", "x", "y z"), pick("src/a.ts#f", "src/a/b.ts", "src2/c.ts:1", "ran:make"))
		it.Type, it.Tags = workspace.Types()[random.IntN(10)], []string{pick("API", "db")}
		it.Author, it.Agent, it.Repo, it.Environment = pick("Ann", "Annie"), pick("", "codex"), pick("r1", "r2"), pick("dev", "prod")
		it.Time, it.Session = it.Time.AddDate(0, 0, random.IntN(9)), pick("", "s1", "s2")
		items[i] = it
	}
	return newIndex(t, items...), items
}

func TestFiltersSelectWhatTheRuleDoes(t *testing.T) {
	x, items := randomIndex(t)
	start := time.Unix(1e9, 0)
	for _, f := range []workspace.Filter{
		{Types: []workspace.Type{workspace.Fact, workspace.Fix}}, {Tags: []string{"api"}}, {Paths: []string{"src/"}}, {Paths: []string{"src/a"}},
		{Paths: []string{"src/a.ts", "src2"}}, {Author: "ANNIE"}, {Agent: "Codex", Repo: "r2", Environment: "dev"},
		{Since: start.AddDate(0, 0, 2)}, {Until: start.AddDate(0, 0, 4), Tags: []string{"db"}},
	} {
		var want []string
		for _, it := range items {
			if f.Match(it) {
				want = append(want, it.ID)
			}
		}
		got := ids(x.find(Query{Text: "common", Filter: f, Limit: 1000}))
		slices.Sort(got)
		if slices.Sort(want); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%+v found %d items, want %d", f, len(got), len(want))
		}
	}
}

func TestGatherAddsStandingAndRecentItems(t *testing.T) {
	as := func(id string, typ workspace.Type, days int) *workspace.Item {
		return with(note(id, id), func(it *workspace.Item) { it.Type, it.Time = typ, it.Time.AddDate(0, 0, days) })
	}
	x := newIndex(t, as("rule", workspace.Convention, 0), as("newest", workspace.Fact, 3), as("cache", workspace.Fact, 1), as("seen", workspace.Observation, 9),
		with(as("finished", workspace.Decision, 9), func(it *workspace.Item) { it.Done = true }),
		with(as("unsure", workspace.Fact, 9), func(it *workspace.Item) { it.Gate = workspace.GatePending }))
	for _, tt := range []struct {
		text           string
		recent, unsent int
		want           []string
	}{
		{"", 1, 1, []string{"rule", "newest"}},
		{"cache finished unsure", 0, 0, []string{"unsure", "cache", "rule"}},
	} {
		var g rank.Gathered
		x.read(Query{Text: tt.text}, func(reader *search.Reader, q rank.Query) (err error) {
			g, err = rank.Gather(reader, q, rank.Wanted{Matches: 20, Standing: 5, Recent: tt.recent})
			return err
		})
		if !slices.Equal(ids(g.Matches), tt.want) || g.Unsent != tt.unsent || g.Empty {
			t.Errorf("%+v gave %v, %d unsent", tt, ids(g.Matches), g.Unsent)
		}
	}
}

func TestVectorsFollowTheirItemsAndModel(t *testing.T) {
	gone := note("gone", "automobile")
	x := newIndex(t, note("car", "automobile"), note("fruit", "apple"), note("word", "vehicle"), gone)
	vectors := map[string][]float32{"car": {1, 0.1}, "fruit": {0, 1}, "word": {0.1, 1}, "gone": {1, 0}}
	drain := func(model string, meanwhile func()) (queued int) {
		for {
			var b *Backlog
			x.in(func(tx *database.Tx) (err error) {
				b, err = NextBacklog(tx, model, 3)
				return err
			})
			if b == nil {
				return queued
			}
			if queued += len(b.IDs); slices.Contains(b.IDs, "gone") {
				meanwhile()
			}
			x.in(func(tx *database.Tx) error { return b.Save(tx, vectors) })
		}
	}
	drain("m1", func() { x.apply(Remove, gone) })
	x.want(Query{Text: "vehicle", Embedding: &Embedding{"m1", []float32{3, 0}}}, "word", "car")
	x.want(Query{Text: "vehicle", Embedding: &Embedding{"m2", []float32{3, 0}}}, "word")
	x.want(Query{Text: "vehicle", Embedding: &Embedding{"m1", []float32{3, 0, 0}}}, "word")
	if same, other := drain("m1", nil), drain("m2", nil); same != 0 || other != 3 {
		t.Errorf("queued %d items for the same model and %d for another, want 0 and 3", same, other)
	}
}

func TestEqualMatchesComeNewestFirstHoweverManyThereAre(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	items := make([]*workspace.Item, 2000)
	for i := range items {
		// Every note has "all", the oldest third have "old", and a few have "few".
		words := []string{"all", []string{"old", "mid", "new"}[3*i/len(items)], []string{"few", "most"}[min(i%35, 1)]}
		items[i] = note(fmt.Sprintf("%04d", i), strings.Join(words, "x ")+"x")
		items[i].Time = items[i].Time.Add(time.Duration(i/7) * time.Second)
	}
	shuffled := slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	x := newIndex(t, shuffled...)
	for _, word := range []string{"allx", "oldx", "midx", "fewx"} {
		var want []string
		for _, it := range slices.Backward(items) {
			if strings.Contains(it.Text, word) {
				want = append(want, it.ID)
			}
		}
		x.want(Query{Text: word, Limit: 50}, want[:50]...)
	}
}

func TestACueFindsOnlyClearMatches(t *testing.T) {
	fix := func(it *workspace.Item) { it.Type = workspace.Fix }
	x := newIndex(t, note("cents", "Totals are rounded to cents", "packages/src/cart.ts"),
		with(note("seen", "Totals were rounded in the cart"), func(it *workspace.Item) { it.Type = workspace.Observation }),
		with(note("build", "Build when the widget manifest is missing"), fix),
		with(with(note("tagged", "Install first"), fix), func(it *workspace.Item) { it.Tags = []string{"error-1"} }))
	for _, tt := range []struct {
		text, tag string
		want      []string
	}{
		{"round in packages/src/cart.ts", "", []string{"cents"}},
		{"open packages/src/login.ts", "", nil},
		{"cents", "", nil},
		{"rounded cents in a story of kings, ships, cabbages, wax and walruses", "", nil},
		{"widget manifest missing", "error-1", []string{"tagged", "build"}},
		{"totals rounded to cents", "error-2", nil},
	} {
		x.read(Query{}, func(reader *search.Reader, _ rank.Query) error {
			got, err := rank.Cued(reader, tt.text, tt.tag, time.Time{})
			if !slices.Equal(ids(got), tt.want) {
				t.Errorf("%+v found %v", tt, ids(got))
			}
			return err
		})
	}
}
