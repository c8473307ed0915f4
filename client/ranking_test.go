package client_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

// A fleet is two members who change one workspace at random.
type fleet struct {
	*testing.T
	*rand.Rand
	members []*client.Client
	own     [2][]string // the ids of each one's notes
	shared  []string
	written int

	down     atomic.Bool
	searches atomic.Int32 // that the gateway answered
}

func newFleet(t *testing.T, seed uint64) *fleet {
	f := &fleet{T: t, Rand: rand.New(rand.NewPCG(seed, 1))}
	g := must(gateway.Open(t.Context(), gateway.Options{DB: dbtest.New(t)}))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.down.Load() {
			panic(http.ErrAbortHandler)
		}
		if strings.HasSuffix(r.URL.Path, "/search") {
			f.searches.Add(1)
		}
		g.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		server.Close()
		_ = g.Close()
	})
	repo := gittest.New(t)
	repo.Write("cart.yml", "tax: 3\n")
	repo.Write("queue/tax.yml", "size: 3\n")
	repo.Commit("Start")
	repo.Git("remote", "add", "origin", "https://example.com/acme/shop.git")
	for _, name := range []string{"Ann", "Bob"} {
		invite := must(g.Invite(t.Context(), "acme", api.NewCode{}))
		memo := must(client.Init(t.Context(), optionsIn(repo.Dir, t.TempDir()), client.Joining{Gateway: server.URL, Invite: invite.Secret, Name: name}))
		t.Cleanup(func() { _ = memo.Close() })
		f.members = append(f.members, memo)
	}
	return f
}

func pick[T any](f *fleet, options ...T) T { return options[f.IntN(len(options))] }

// phrase draws on few words, so that many notes tie.
func (f *fleet) phrase(most int) (text string) {
	words := strings.Fields("cart tax refunds invoice retryBudget cents coupon deploy queue/tax.yml")
	for range 1 + f.IntN(most) {
		text += words[f.IntN(1+f.IntN(len(words)))] + " "
	}
	return text
}

func (f *fleet) text() string {
	f.written++
	return fmt.Sprint(f.phrase(4), f.written)
}

func (f *fleet) write(member, n int, captured bool) {
	notes := make([]client.Note, n)
	for i := range notes {
		note := client.Note{
			Text: f.text(), Type: pick(f, workspace.Types()...), Session: pick(f, "", "s1", "s2"), Tags: pick(f, nil, []string{"billing"}),
			Evidence:   pick(f, nil, []string{"cart.yml"}, []string{"queue/tax.yml"}, []string{"cart.yml"}, []string{"missing.yml"}),
			Visibility: pick(f, workspace.Shared, workspace.Shared, workspace.Private),
			Time:       pick(f, time.Time{}, time.Now().AddDate(0, 0, -40).Truncate(24*time.Hour)),
		}
		if len(f.shared) > 0 && f.IntN(4) == 0 {
			note.Edges = []workspace.Edge{{Kind: workspace.DependsOn, To: pick(f, f.shared...)}}
		}
		if captured {
			note.Visibility, note.Tags = workspace.Private, []string{workspace.CapturedTag}
		}
		notes[i] = note
	}
	for _, w := range must(f.members[member].NoteAll(f.Context(), notes)) {
		// A note that others may point at is never changed, so that no change is refused.
		if w.Visibility == workspace.Shared && w.State != workspace.Rejected && f.IntN(3) == 0 {
			f.shared = append(f.shared, w.ID)
		} else if w.State != workspace.Rejected {
			f.own[member] = append(f.own[member], w.ID)
		}
	}
}

func (f *fleet) change(member int) {
	memo, i := f.members[member], f.IntN(len(f.own[member]))
	id := f.own[member][i]
	switch f.IntN(4) {
	case 0:
		f.own[member] = slices.Delete(f.own[member], i, i+1)
		must(memo.Delete(f.Context(), id))
	case 1:
		must(memo.Update(f.Context(), id, client.Change{Visibility: new(pick(f, workspace.Shared, workspace.Private))}))
	case 2:
		must(memo.Update(f.Context(), id, client.Change{Done: new(true)}))
	default:
		must(memo.Update(f.Context(), id, client.Change{Text: new(f.text())}))
	}
}

type question struct {
	text      string
	selection client.Selection
}

func (f *fleet) questions() (all []question) {
	for range 4 {
		filter := pick(f, workspace.Filter{}, workspace.Filter{}, workspace.Filter{Author: "ann"}, workspace.Filter{Paths: []string{"queue"}},
			workspace.Filter{Since: time.Now().AddDate(0, 0, -1)})
		states := pick(f, nil, nil, []workspace.State{workspace.Pending})
		all = append(all, question{f.phrase(3), client.Selection{Filter: filter, States: states, Limit: pick(f, 3, 30, 200)}})
	}
	return append(all, question{}) // for a lens without a task
}

// answers lists what a member finds, with every part of each score, and what their lens serves.
func (f *fleet) answers(member int, questions []question) (lines []string) {
	memo := f.members[member]
	for _, q := range questions {
		for _, m := range must(memo.Explain(f.Context(), q.text, q.selection)) {
			lines = append(lines, fmt.Sprintf("%q finds %s by %s, %s %v: %#v", q.text, m.Text, m.Author, m.Visibility, m.Tags, m.Parts))
		}
		for _, r := range must(memo.Context(f.Context(), q.text, 20_000)).Items {
			lines = append(lines, fmt.Sprintf("%q is served %s", q.text, r.Text))
		}
	}
	return lines
}

func TestOnlineAndOfflineGiveTheSameOrder(t *testing.T) {
	const ann, bob = 0, 1
	f := newFleet(t, 1)
	var all []string
	compare := func(when string, online, offline []string) {
		if diff := cmp.Diff(online, offline); diff != "" {
			t.Fatalf("%s (-online +offline):\n%s", when, diff)
		}
		all = append(all, online...)
	}
	for round := range 3 {
		for member := range f.members {
			f.write(member, 40, false)
			if member == ann && round >= 1 { // Bob's answers are always the gateway's own
				f.write(member, 10, true)
			}
			for range 5 {
				f.change(member)
			}
		}
		for _, member := range []int{ann, bob} {
			questions, asked := f.questions(), f.searches.Load()
			online := f.answers(member, questions)
			if got := int(f.searches.Load() - asked); got != len(questions) {
				t.Fatalf("the gateway, which meters searches, saw %d of %d", got, len(questions))
			}
			f.down.Store(true)
			compare("with nothing waiting", online, f.answers(member, questions))
			for range 3 {
				f.change(member)
			}
			f.write(member, 8, false)
			offline := f.answers(member, questions)
			f.down.Store(false)
			compare("with changes waiting", f.answers(member, questions), offline)
		}
	}
	for _, want := range []string{"Session:0.", "Edges:0.", "by Ann, private [captured]", "by Bob, private", "is served"} {
		if !slices.ContainsFunc(all, func(line string) bool { return strings.Contains(line, want) }) {
			t.Errorf("none of %d answers has %q", len(all), want)
		}
	}
}

func TestAHookFindsANoteStraightAfterALargeWrite(t *testing.T) {
	memo, down := served(t)
	for _, subject := range []string{"quarterly rollover", "annual stocktake"} {
		notes := make([]client.Note, 250)
		for i := range notes {
			notes[i] = client.Note{Text: fmt.Sprint("Filler ", len(subject), " ", i), Evidence: []string{"cart.yml"}}
		}
		notes[0].Text = "Mind the " + subject
		must(memo.NoteAll(t.Context(), notes))
		if found := must(memo.Clone().Remind(t.Context(), client.Agent{}, client.Cue{Words: subject, Limit: 3})); len(found) != 1 {
			t.Errorf("%q finds %d notes", subject, len(found))
		}
		down.Store(true) // the second write waits in the outbox
	}
}
