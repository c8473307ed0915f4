package checkout_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

const manifest = `{"name": "shop", "version": "1.0.0", "engines": {"node": ">=20.11"},
"scripts": {"test": "vitest run", "test:2": "jest", "build": "tsc -b"}, "devDependencies": {"@acme/kit": "^2.0.0", "vitest": "^1.0.0"}}`

// rejects is sees for a note that is written with its warnings.
func (m *member) rejects(evidence, pattern string) {
	m.t.Helper()
	w := m.write(client.Note{Evidence: []string{evidence}})
	m.match(string(w.State)+": "+w.Reason+" "+strings.Join(w.Warnings, " "), "rejected: "+pattern)
}

func TestAKeyHoldsWhileItsValueDoes(t *testing.T) {
	ann := newShop(t)
	ann.Write("package.json", manifest)
	ann.push()
	test, colon, scoped := ann.note("package.json#scripts.test"), ann.note("package.json#scripts.test:2"), ann.note("package.json#devDependencies.@acme/kit")
	ann.rejects("package.json#script.tset", "package.json has no key script.tset (did you mean package.json#scripts.test")
	ann.rejects("package.json#node", "*did you mean package.json#engines.node")
	ann.rejects("package.json:scripts.build", "*did you mean package.json#scripts.build?")

	ann.replace("package.json", "1.0.0", "1.1.0")
	ann.replace("package.json", ", ", ", // why\r\n")
	ann.sees(test, "verified")
	ann.replace("package.json", "vitest run", "vitest --watch")
	ann.replace("package.json", "@acme/kit", "@acme/box")
	ann.push()
	ann.sees(test, "stale: package.json#scripts.test changed in")
	ann.sees(scoped, "stale: package.json#devDependencies.@acme/kit was removed in")
	ann.sees(colon, "verified")
	ann.sync()
	ann.withoutClone().sees(test, "stale")

	ann.replace("package.json", `"jest"`, `"jest`)
	ann.sees(colon, "unchecked: package.json cannot be checked: invalid JSON at line")
	ann.rejects("package.json#name", "the keys of package.json cannot be read")
}

func TestASecretValueLeavesNoHashToGuessFrom(t *testing.T) {
	ann := newShop(t)
	ann.Write("db.yml", "db:\n  password: hunter2\nport: 1\n")
	ann.rejects("db.yml#db.password", "db.yml#db.password looks like a secret and is not committed")
	first := ann.push()
	id := ann.note("db.yml#db")
	pin := string(must(json.Marshal(ann.sees(id, "verified").Pins)))
	if hashes := regexp.MustCompile(`[\w+/-]{16,}`).FindAllString(pin, -1); !slices.Equal(hashes, []string{first}) {
		t.Errorf("the pin is %s", pin)
	}
	ann.replace("db.yml", "port: 1", "port: 2")
	ann.push()
	ann.sees(id, "verified")
	ann.join("Bob", "--depth=1").sees(id, "unchecked: db.yml#db looks like a secret")
	ann.replace("db.yml", "hunter2", "hunter3")
	if r := ann.sees(id, "stale: db.yml#db changed"); strings.Contains(r.Reason+r.Change, "hunter") {
		t.Errorf("the secret is shown: %s\n%s", r.Reason, r.Change)
	}
}

func TestNarrowerEvidenceIsSuggested(t *testing.T) {
	ann := newShop(t)
	ann.Write("package.json", manifest)
	for _, c := range [][3]string{
		{"The test script runs `vitest run`, not watch mode", "package.json", "package.json#scripts.test"},
		{"Nothing before 20.11 works", "package.json", "package.json#engines.node"},
		{"Building uses tsc -b", "package.json#scripts", "package.json#scripts.build"},
		{"The shop runs 3 replicas", "deploy.yml", "deploy.yml#replicas"},
		{"The total is rounded", "src/cart.ts#Cart", cartTotal},
		{"Cart.total is rounded", cartFile, cartTotal},
		{"round() floors", taxFile, taxRound},
		{"The shop's package.json is generated", "package.json", ""},
		{"A cart is never shared", "src/cart.ts#Cart", ""},
		{"We round the rate here", taxFile, ""},
		{"The test script is `vitest run`", "package.json#scripts.test", ""},
	} {
		if got := ann.write(client.Note{Text: c[0], Evidence: []string{c[1]}}).Suggested; strings.Join(got, " ") != c[2] {
			t.Errorf("%q on %s: suggested %q, not %q", c[0], c[1], got, c[2])
		}
	}
	got := ann.write(client.Note{Text: "There are 3 replicas", Evidence: []string{taxRound, "deploy.yml"}}).Suggested
	if !slices.Equal(got, []string{taxRound, "deploy.yml#replicas"}) {
		t.Errorf("the rest of the evidence is lost: %q", got)
	}
}

func TestAReferenceIsShownAndVerifiesNothing(t *testing.T) {
	ann := newShop(t)
	const link = "https://example.invalid/adr/7?a=b#why:12"
	w := ann.write(client.Note{Text: "Invoices are immutable", Evidence: []string{"commit:EE5332D", link}})
	if r := ann.sees(w.ID, "pending: its only evidence is a reference"); !slices.Equal(r.Evidence, []string{"commit:ee5332d", link}) {
		t.Errorf("the evidence is %q", r.Evidence)
	}
	ann.update(w.ID, client.Change{Confirm: new(true)})
	ann.sees(w.ID, "verified: confirmed by Ann")
	if lens := ann.lens("invoices"); !strings.Contains(lens, link) || !strings.Contains(lens, "commit:ee5332d") {
		t.Errorf("the lens is\n%s", lens)
	}
	ann.update(w.ID, client.Change{Confirm: new(false)})
	ann.sees(w.ID, "pending")
	ann.sees(ann.withoutClone().write(client.Note{Evidence: []string{"commit:1234567"}, Confirm: true}).ID, "verified: confirmed by Ann")
	ann.rejects("commit:HEAD", "*with a commit's id")

	mixed := ann.note(taxRound, "https://bot:Tr0ub4dor@example.invalid/a?token=Zx81kQp7Lm20Vb55")
	ann.replace(taxFile, "floor", "ceil")
	if got := ann.sees(mixed, "stale").Evidence[1]; got != "https://bot:[redacted]@example.invalid/a?token=[redacted]" {
		t.Errorf("the link is %s", got)
	}

	claimed := ann.storeAs(link, workspace.Pin{})
	ann.sees(claimed, "pending")
}
