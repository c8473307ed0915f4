package checkout_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func TestEachKindOfEvidenceBreaksAndMendsWithNoWrite(t *testing.T) {
	ann := newShop(t)
	for _, c := range []struct {
		evidence, file     string
		harmless, breaking [2]string
		reason             string
	}{
		{cartTotal, cartFile, [2]string{"  total", "  // In cents.\n  total"}, [2]string{"total()", "total(tax = 0)"}, "*changed in an uncommitted edit: was `total(): number`, now `total(tax*"},
		{taxRound, taxFile, [2]string{"0.2", "0.3"}, [2]string{"+ 0.5", "- 0.5"}, "*changed in an uncommitted edit: its signature is still `function round("},
		{"deploy.yml", "deploy.yml", [2]string{"\n", "\r\n"}, [2]string{"eu", "us"}, "deploy.yml changed"},
		{"deploy.yml:2-3", "deploy.yml", [2]string{"name", "# Ours\nname"}, [2]string{"eu", "us"}, "deploy.yml:2-3 changed"},
		{`deploy.yml:"replicas: 3"`, "deploy.yml", [2]string{"eu", "us"}, [2]string{"3", "4"}, "deploy.yml lost the text"},
		{"calls:" + cartTotal + "->" + taxRound, cartFile, [2]string{"length", "length + 1"}, [2]string{"return round", "return "}, "*no longer calls"},
		{"!calls:src/tax.ts#rate->" + taxRound, taxFile, [2]string{"0.2", "0.3"}, [2]string{"0.3", "round(1)"}, "*now calls"},
		{"imports:src/cart.ts->src/tax.ts", cartFile, [2]string{"'./tax'", `"./tax.js"`}, [2]string{"import", "// import"}, "*no longer imports"},
		{"!imports:src/tax.ts->src/cart.ts", taxFile, [2]string{"0.2", "0.3"}, [2]string{"export function rate", "import './cart';\nexport function rate"}, "*now imports"},
	} {
		id := ann.note(c.evidence)
		ann.replace(c.file, c.harmless[0], c.harmless[1])
		ann.sees(id, "verified")
		ann.replace(c.file, c.breaking[0], c.breaking[1])
		ann.sees(id, "stale: "+c.reason)
		ann.Git("checkout", "-q", ".")
		if r := ann.sees(id, "verified"); r.Revision != 1 {
			t.Errorf("%s is at revision %d", c.evidence, r.Revision)
		}
	}
}

func TestARejectionOffersEvidenceThatHolds(t *testing.T) {
	ann := newShop(t)
	for wrong, right := range map[string]string{
		"src/cart.ts#totl":         cartTotal,
		"src/cart.ts#total":        cartTotal,
		"src/cart.ts#Cart.total()": cartTotal,
		"src/cart.ts:Cart.total":   cartTotal,
		"src/cart.ts::total":       cartTotal,
		"lib/cart.ts#Cart.total":   cartTotal,
		"Cart.total":               cartTotal,
		"src/cart.ts#round":        taxRound,
		"src/carts.ts":             cartFile,
		"deploy.yaml":              "deploy.yml",
		"src/cart.ts#L5-L7":        "src/cart.ts:5-7",
		"deploy.yml#L2":            "deploy.yml:2",
		"deploy.yml:'replicas: 3'": `deploy.yml:"replicas: 3"`,

		"calls:" + taxRound + "->" + cartTotal:     "calls:" + cartTotal + "->" + taxRound,
		"calls:" + cartTotal + "->src/tax.ts#rate": "calls:" + cartTotal + "->" + taxRound,
		"imports:src/tax.ts->src/cart.ts":          "imports:src/cart.ts->src/tax.ts",
	} {
		written := ann.write(client.Note{Evidence: []string{wrong}})
		ann.match(string(written.State)+": "+written.Reason, "rejected: *(did you mean "+right)
		ann.note(right)
	}
}

func TestFalseEvidenceIsRejectedAndNeverServed(t *testing.T) {
	ann := newShop(t)
	ann.Write(".env", "TOKEN=1\n")
	ann.Write("src/any.ts", "export function run(x: any) { x.total(); }\n")
	outside := filepath.Join(filepath.Dir(ann.Dir), "outside.txt")
	ann.check(os.WriteFile(outside, []byte("private"), 0o600))
	ann.check(os.Symlink(outside, filepath.Join(ann.Dir, "link.txt")))
	for evidence, reason := range map[string]string{
		"docs/vault.md":            "docs/vault.md does not exist",
		"deploy.yml:3-9":           "deploy.yml ends at line 4",
		"deploy.yml:4":             "deploy.yml:4 is blank",
		`deploy.yml:"replicas: 4"`: `*does not have the text*the nearest line is deploy.yml:"replicas: 3"`,
		"deploy.yml#replica":       "*has no key replica (did you mean deploy.yml#replicas?)",
		".gitignore#dist":          "*reads no symbols*cite .gitignore:",
		".env":                     "*git ignores it",
		".git/config":              "*inside .git",
		"src":                      "*a folder",
		"../outside.txt":           "*outside the repository",
		outside:                    "*absolute",
		"link.txt":                 "*a symlink",
		"item:abcdef12":            "*there is no note",

		"!calls:" + cartTotal + "->" + taxRound:    "*does call",
		"!calls:src/any.ts#run->" + cartTotal:      "*unresolved call",
		"!calls:" + cartTotal + "->src/tax.ts#vat": "*has no symbol vat",
		"!imports:src/cart.ts->src/tax.ts":         "*does import",
		"!imports:src/cart.ts->src/gone.ts":        "*does not exist",
	} {
		written := ann.write(client.Note{Text: "The vault holds " + evidence, Evidence: []string{taxRound, evidence}, Confirm: true})
		ann.match(string(written.State)+": "+written.Reason+strings.Join(written.Warnings, ""), "rejected: "+reason)
	}
	if lens := ann.lens("the vault holds"); strings.Contains(lens, "The vault holds") {
		t.Errorf("a rejected note was served:\n%s", lens)
	}
}

func TestATeammatesPinsAreCheckedAgain(t *testing.T) {
	ann := newShop(t)
	honest := ann.sees(ann.note("deploy.yml"), "verified")
	outside := filepath.Join(filepath.Dir(ann.Dir), "outside.txt")
	ann.check(os.Link(filepath.Join(ann.Dir, "deploy.yml"), outside))
	ann.check(os.Symlink("deploy.yml", filepath.Join(ann.Dir, "inner.txt")))
	ann.check(os.Symlink(outside, filepath.Join(ann.Dir, "link.txt")))
	ann.Commit("Add links")
	for evidence, state := range map[string]string{
		"../outside.txt":           "rejected",
		"link.txt":                 "rejected",
		"inner.txt":                "rejected",
		`link.txt:"outside"`:       "rejected",
		`deploy.yml:"replicas: 9"`: "stale",
	} {
		forged := workspace.Item{ID: workspace.NewID(), Text: "About " + evidence, Proof: honest.Proof}
		forged.Evidence, forged.Pins[0].Commit = []string{evidence}, ann.memo.Head()
		ann.post("/items", protocol.NewItems{Items: []workspace.Item{forged}})
		ann.sees(forged.ID, state)
	}
}

func TestAPathMayBeAbsoluteOrFromTheWorkingFolder(t *testing.T) {
	ann := newShop(t)
	opts := ann.options()
	opts.Dir = filepath.Join(ann.Dir, "src")
	inSource := must(client.Open(t.Context(), opts))
	defer inSource.Close()
	evidence := []string{"cart.ts#Cart.total", filepath.Join(ann.Dir, taxRound), "../deploy.yml", "./src/tax.ts"}
	got := must(inSource.Note(t.Context(), client.Note{Text: "Paths", Evidence: evidence})).Evidence
	if want := []string{cartTotal, taxRound, "deploy.yml", taxFile}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAChainPassesItsStateAlong(t *testing.T) {
	ann := newShop(t)
	root := ann.note(taxRound)
	middle := ann.note("item:" + root[:8])
	top := ann.note("item:" + middle)
	ann.replace(taxFile, "0.5", "0.4")
	ann.sees(top, "stale: it rests on "+workspace.ShortID(middle)+"*it rests on "+workspace.ShortID(root)+"*round changed")
	ann.match(ann.write(client.Note{Evidence: []string{"item:" + root}}).Reason, "*is stale*only a verified note")
	ann.Git("checkout", "-q", ".")
	ann.sees(top, "verified")

	ann.refuses(root, client.Change{Evidence: &[]string{"item:" + top}}, "cycle")
	ann.refuses(root, client.Change{Evidence: &[]string{"item:" + root}}, "cycle")
	replacing := client.Note{Evidence: []string{"item:" + top}, Edges: []workspace.Edge{{Kind: workspace.Supersedes, To: root}}}
	ann.match(ann.write(replacing).Reason, "*what this note supersedes")
	private := ann.write(client.Note{Evidence: []string{taxRound}, Visibility: workspace.Private}).ID
	ann.match(ann.write(client.Note{Evidence: []string{"item:" + private}}).Reason, "*is private")

	must(ann.memo.Delete(t.Context(), root))
	ann.sees(top, "stale: *was deleted")
}

func TestRanAndSaidGoByWhatHooksSawInThisClone(t *testing.T) {
	ann := newShop(t)
	bob := ann.join("Bob")
	const token = "ghp_" + "0123456789abcdefghijklmnopqrstuvwxyz"
	ann.check(ann.hooks().RecordCommand("cd web && GITHUB_TOKEN=" + token + " npm test"))
	ann.check(ann.hooks().RecordPrompt("Remember: we only use pnpm."))

	ran := ann.write(client.Note{Text: "`npm test` passes offline", Evidence: []string{"ran:npm test"}}).ID
	said := ann.write(client.Note{Text: "Install with pnpm", Evidence: []string{`said:"We only use pnpm"`}}).ID
	bob.sees(ran, "verified: attested by Ann")
	bob.sees(said, "verified: attested by Ann")
	ann.sees(ann.write(client.Note{Text: "Totals are exact", Evidence: []string{"ran:npm test"}}).ID, "pending: *does not name")
	bob.match(bob.write(client.Note{Evidence: []string{"ran:npm test"}}).Reason, "*not known to have exited 0")
	ann.update(ran, client.Change{Text: new("Totals are right")})
	ann.sees(ran, "pending")

	for _, file := range must(filepath.Glob(filepath.Join(ann.env["MEMO_HOME"], "seen", "*"))) {
		if record := string(must(os.ReadFile(file))); strings.Contains(record, token) {
			t.Errorf("the record keeps a secret: %s", record)
		}
	}
}

func TestAdviceSuggestsWhatExistsAndWarnsOfWhatDoesNot(t *testing.T) {
	ann := newShop(t)
	ann.Write("README.md", "# Install\n")
	for text, want := range map[string]string{
		"Cart.total is called on every render":   cartTotal,
		"`round` in tax.ts rounds halves up":     taxRound,
		"Call rate() first, and see deploy.yml.": "deploy.yml src/tax.ts#rate",
		"**src/cart.ts** has the prices":         cartFile,
		"Secrets are listed in docs/vault.md":    "warns docs/vault.md",
		"loadVault runs before anything else":    "warns loadVault",
		"`Cart.empty()` clears it":               "warns Cart.empty",
		"See src/cart.ts#Cart.refund":            "warns src/cart.ts#Cart.refund",

		"Never use `yarn` or `npm ci`; it's pnpm-only, e.g. on macOS, iOS and GitHub":  "",
		"The bundle lands in dist/shop.js, and/or in ~/.cache/shop.json":               "",
		"See https://example.com/a.html, example.com/b.html#top and README.md#install": "",
		"Node.js 20.1/22.x, @scope/pkg/index.js and $HOME/shop.toml are all needed":    "",
		"Retry the failed order(s) 24/7 over TCP/IP with `--force`; `prices` is kept":  "",
		"`Math.floor()` is used, and `this.prices` may be empty":                       "",
	} {
		written := ann.write(client.Note{Text: text})
		got := written.Suggested
		for _, warning := range written.Warnings {
			got = append(got, "warns "+strings.TrimSuffix(strings.Fields(warning)[3], ","))
		}
		if strings.Join(got, " ") != want || written.State != workspace.Pending {
			t.Errorf("%q is %s with %q, want %q", text, written.State, got, want)
		}
	}
}

func TestPinsOfOtherVersionsGiveHonestStates(t *testing.T) {
	ann := newShop(t)
	pinned := func(alter func(*workspace.Pin)) string {
		it := workspace.Item{ID: workspace.NewID(), Proof: ann.sees(ann.note(taxRound), "verified").Proof}
		it.Text = "About " + it.ID
		alter(&it.Pins[0])
		ann.post("/items", protocol.NewItems{Items: []workspace.Item{it}})
		return it.ID
	}
	newer := pinned(func(pin *workspace.Pin) { pin.Version++ })
	older := pinned(func(pin *workspace.Pin) { pin.FingerprintVersion, pin.Fingerprint = -1, "other" })
	lost := pinned(func(pin *workspace.Pin) { pin.FingerprintVersion, pin.Commit = -1, "" })
	ann.replace(taxFile, "0.2", "0.3")
	ann.sees(newer, "unchecked: *upgrade")
	ann.sees(older, "verified")
	ann.sees(lost, "unchecked: *repin")
	ann.replace(taxFile, "0.5", "0.4")
	ann.sees(older, "stale")
}
