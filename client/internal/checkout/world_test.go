package checkout_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

// These tests drive verification as a user of the SDK does: through a client, on
// real clones, with a real gateway.

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

const (
	cartFile  = "src/cart.ts"
	cartTotal = "src/cart.ts#Cart.total"
	taxFile   = "src/tax.ts"
	taxRound  = "src/tax.ts#round"
	roundCode = "export function round(cents: number): number {\n  return Math.floor(cents + 0.5);\n}\n"
	rateCode  = "export function rate(): number {\n  return 0.2;\n}\n"
	cartCode  = `import { round } from './tax';

export class Cart {
  prices: number[] = [];
  total(): number {
    return round(this.prices.length);
  }
}
`
)

// team is a repo's origin and a gateway.
type team struct {
	t       *testing.T
	origin  *gittest.Repo
	gateway *gateway.Gateway
	url     string
	notes   int
}

// member is one person, with a clone and a machine of their own.
type member struct {
	*gittest.Repo
	*team
	memo *client.Client
	env  map[string]string
}

// newShop returns Ann, in a small repo that she has pushed.
func newShop(t *testing.T) *member {
	t.Helper()
	t.Parallel()
	g := must(gateway.Open(t.Context(), gateway.Options{DB: filepath.Join(t.TempDir(), "memo.db")}))
	server := httptest.NewServer(g)
	t.Cleanup(func() {
		server.Close()
		_ = g.Close()
	})
	ann := (&team{t: t, origin: gittest.Init(t, "--bare"), gateway: g, url: server.URL}).join("Ann")
	ann.Write(cartFile, cartCode)
	ann.Write(taxFile, roundCode+rateCode)
	ann.Write("deploy.yml", "name: shop\nreplicas: 3\nregion: eu\n\n")
	ann.Write(".gitignore", ".env\ndist/\n")
	ann.Git("checkout", "-qB", "main")
	ann.push()
	return ann
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *team) join(name string, cloneArgs ...string) *member {
	m := &member{Repo: w.origin.Clone(cloneArgs...), team: w, env: map[string]string{"MEMO_HOME": w.t.TempDir()}}
	invite := must(w.gateway.Invite(w.t.Context(), "acme", api.NewCode{}))
	m.memo = must(client.Init(w.t.Context(), m.options(), client.Joining{Gateway: w.url, Invite: invite.Secret, Name: name}))
	w.t.Cleanup(func() { _ = m.memo.Close() })
	return m
}

func (m *member) options() client.Options {
	return client.Options{Dir: m.Dir, Getenv: func(name string) string { return m.env[name] }}
}

// agent is the member's unattended agent.
func (m *member) agent() *member {
	agent := *m
	agent.memo = m.memo.As(client.Agent{Name: "agent", Unattended: true})
	return &agent
}

func (m *member) push() (commit string) {
	commit = m.Commit("Change")
	m.Git("push", "-q", "origin", "HEAD")
	return commit
}

func (m *member) pull() { m.Git("pull", "-q", "--ff-only", "origin", "main") }

func (m *member) replace(path, old, replacement string) {
	m.t.Helper()
	content := string(must(os.ReadFile(filepath.Join(m.Dir, path))))
	if !strings.Contains(content, old) {
		m.t.Fatalf("%s has no %q", path, old)
	}
	m.Write(path, strings.ReplaceAll(content, old, replacement))
}

func (m *member) write(note client.Note) *client.Written {
	if note.Text == "" {
		m.notes++
		note.Text = "Note " + strconv.Itoa(m.notes)
	}
	return must(m.memo.Note(m.t.Context(), note))
}

// note writes a note whose evidence must hold, and returns its id.
func (m *member) note(evidence ...string) string {
	m.t.Helper()
	written := m.write(client.Note{Evidence: evidence})
	if written.State != workspace.Verified {
		m.t.Fatalf("a note on %v is %s: %s", evidence, written.State, written.Reason)
	}
	return written.ID
}

func (m *member) update(id string, change client.Change) {
	m.t.Helper()
	if _, err := m.memo.Update(m.t.Context(), id, change); err != nil {
		m.t.Fatal(err)
	}
}

func (m *member) refuses(id string, change client.Change, why string) {
	m.t.Helper()
	if _, err := m.memo.Update(m.t.Context(), id, change); err == nil || !strings.Contains(err.Error(), why) {
		m.t.Errorf("got %v, want a refusal with %q", err, why)
	}
}

// sees matches the start of "state: reason" against a pattern in which * is any text.
func (m *member) sees(id, pattern string) *workspace.Reading {
	m.t.Helper()
	r := must(m.memo.Get(m.t.Context(), id))
	m.match(string(r.State)+": "+r.Reason, pattern)
	return r
}

func (m *member) match(got, pattern string) {
	m.t.Helper()
	if !regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")).MatchString(got) {
		m.t.Errorf("\n got %s\nwant %s", got, pattern)
	}
}

func (m *member) lens(task string) string { return must(m.memo.Context(m.t.Context(), task, 0)).Text }

func (m *member) sync() { must(m.memo.Sync(m.t.Context(), nil)) }

func (m *member) hooks() *client.Clone { return must(client.Locate(m.options())) }

func (m *member) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}
