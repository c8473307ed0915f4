package checkout_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

const upload = "up.ts#upload"

var uploader = map[string]string{
	"up.ts": `import { MAX_TRIES, Mode } from './limits';
import { send, log } from './net';
import { sleep } from 'timers';

export function upload(file: string) {
  for (let i = 0; i < MAX_TRIES; i++) {
    if (send(file, Mode.Fast)) return log('sent');
    sleep(250);
  }
}
export function other() { return 1; }
`,
	"limits.ts":    "const BASE = 2;\nexport const MAX_TRIES = BASE + 1;\nexport const UNUSED = 2;\nexport enum Mode { Fast, Safe }\n",
	"net/index.ts": "export * from './http';\n",
	"net/http.ts": `export function send(file: string, mode: number) {
  // A 502 is final.
  return post(file, mode) !== 502;
}
export function log(text: string) { console.log(text); }
function post(file: string, mode: number) { return file.length + mode; }
`,
	"net/mock.ts": "export function send() { return true; }\nexport function log(text: string) { console.log(text); }\n",

	"go.mod":         "module example.com/shop\n",
	"api/get.go":     "package api\n\nimport \"example.com/shop/conf\"\n\nfunc Get() int { return wait(conf.Timeout) }\n",
	"api/wait.go":    "package api\n\nfunc wait(n int) int { return n * 1000 }\n",
	"conf/conf.go":   "package conf\n\nconst Timeout = 30\n",
	"ansi.py":        "import re\n\nANSI = re.compile('a+')\nALLOWED = ['a']\n\ndef strip_ansi(text):\n    return ANSI.sub('', text)\n",
	"cycle.ts":       "const A = { next: () => B, n: 1 };\nconst B = { next: () => A, n: 2 };\nexport function walk() { return A; }\n",
	"pool.ts":        "import { pick } from './pick';\nconst SIZE = pick();\nexport function fill() { return SIZE + 1; }\n",
	"pick.ts":        "import { CORES } from './cores';\nexport function pick() { return CORES * 2; }\n",
	"cores.ts":       "const CHIPS = 2;\nexport const CORES = CHIPS + 4;\n",
	"conf.json":      "{\n  \"retries\": 3,\n  \"wait\": 9\n}\n",
	"package.json":   "{\n  \"name\": \"shop\",\n  \"version\": \"1.0.0\"\n}\n",
	"conf.ts":        "import conf from './conf.json';\nimport { version } from './package.json';\nexport function one() { return conf.retries + version; }\nexport function all() { return dump(conf); }\n",
	"conf.cjs":       "const conf = require('./conf.json');\nfunction one() { return conf.retries + 1; }\n",
	"job.ts":         "export class Job {\n  retries = 3;\n  done = 0;\n  run() { this.done++; return this.retries; }\n}\nexport class Slow extends Job {\n  wait() { return this.retries * 9; }\n}\n",
	"flags.ts":       "export function isAuthDisabled() {\n  return false;\n}\n",
	"toolchain.toml": "rust-version = \"1.77.2\"\nedition = 2021\n",
}

func newUploader(t *testing.T) *member {
	ann := newShop(t)
	for path, content := range uploader {
		ann.Write(path, content)
	}
	ann.push()
	return ann
}

func (m *member) says(text string, evidence ...string) string {
	m.t.Helper()
	id := m.write(client.Note{Text: text, Evidence: evidence}).ID
	m.finds(id, "verified")
	return id
}

// finds is sees for "caveat: ...", and for a "verified" that has none.
func (m *member) finds(id, pattern string) *workspace.Reading {
	m.t.Helper()
	r := must(m.memo.Get(m.t.Context(), id))
	if len(r.Caveats) > 0 {
		m.match("caveat: "+strings.Join(r.Caveats, "; "), pattern)
	} else {
		m.match(string(r.State)+": "+r.Reason, pattern)
	}
	return r
}

func TestANoteRestsOnItsFootprint(t *testing.T) {
	type edits = [][3]string // a file, a text in it or "" for a new file, and its replacement
	renameSend := edits{{"net/http.ts", "send", "transmit"}, {"up.ts", "send", "transmit"}}
	const plain, final = "Uploads are retried", "A 502 stops an upload"
	for name, c := range map[string]struct {
		text, evidence string
		edits          edits
		want, gone     string
	}{
		"constant":             {plain, upload, edits{{"limits.ts", "+ 1", "+ 2"}}, "stale: limits.ts#MAX_TRIES, which up.ts#upload reads, changed in COMMIT", ""},
		"chain":                {plain, upload, edits{{"limits.ts", "BASE = 2", "BASE = 0"}}, "stale: limits.ts#BASE*in COMMIT", ""},
		"term in a constant":   {"It starts from 2 tries", upload, edits{{"limits.ts", "BASE = 2", "BASE = 0"}}, "stale: limits.ts#BASE*`2`", "2"},
		"a constant's name":    {"Tries start from BASE, 2", upload, edits{{"limits.ts", "BASE", "FIRST"}}, "verified", ""},
		"cycle":                {plain, "cycle.ts#walk", edits{{"cycle.ts", "n: 2", "n: 3"}}, "stale: cycle.ts#B", ""},
		"a constant's maker":   {plain, "pool.ts#fill", edits{{"pick.ts", "* 2", "* 3"}}, "caveat: pick.ts#pick, which pool.ts#fill depends on, changed", ""},
		"a maker's constant":   {plain, "pool.ts#fill", edits{{"cores.ts", "= 2", "= 1"}}, "caveat: cores.ts#CHIPS", ""},
		"a cited made value":   {plain, "pool.ts#SIZE", edits{{"cores.ts", "+ 4", "+ 8"}}, "caveat: cores.ts#CORES", ""},
		"renamed makers":       {plain, "pool.ts#fill", edits{{"pick.ts", "pick", "choose"}, {"pool.ts", "pick ", "choose "}, {"pool.ts", "pick(", "choose("}, {"pick.ts", "CORES", "CPUS"}, {"cores.ts", "CORES", "CPUS"}}, "verified", ""},
		"an imported key":      {plain, "conf.ts#one", edits{{"conf.json", "3", "5"}}, "stale: conf.json#retries, which conf.ts#one reads, changed in COMMIT", ""},
		"a removed key":        {plain, "conf.ts#one", edits{{"conf.json", "retries", "tries"}}, "stale", ""},
		"another key read":     {plain, "conf.ts#one", edits{{"conf.ts", ".retries", ".wait"}}, "stale: conf.ts#one changed", ""},
		"a required key":       {plain, "conf.cjs#one", edits{{"conf.json", "3", "5"}}, "stale: conf.json#retries", ""},
		"a manifest's key":     {plain, "conf.ts#one", edits{{"package.json", "1.0.0", "2.0.0"}}, "stale: package.json#version", ""},
		"other keys":           {plain, "conf.ts#one", edits{{"conf.json", "9", "1"}, {"package.json", "shop", "store"}}, "verified", ""},
		"all of a JSON file":   {plain, "conf.ts#all", edits{{"conf.json", "9", "1"}}, "stale: conf.json#default", ""},
		"its layout":           {plain, "conf.ts#all", edits{{"conf.json", "\n", ""}}, "verified", ""},
		"a field":              {plain, "job.ts#Job.run", edits{{"job.ts", "= 3", "= 5"}}, "stale: job.ts#Job.retries", ""},
		"an inherited field":   {plain, "job.ts#Slow.wait", edits{{"job.ts", "= 3", "= 5"}}, "stale: job.ts#Job.retries", ""},
		"a field that varies":  {plain, "job.ts#Job.run", edits{{"job.ts", "= 0", "= 1"}}, "verified", ""},
		"enum":                 {plain, upload, edits{{"limits.ts", "Fast, Safe", "Safe, Fast"}}, "stale: limits.ts#Mode", ""},
		"other enum member":    {plain, upload, edits{{"up.ts", "Mode.Fast", "Mode.Safe"}}, "stale: up.ts#upload changed in COMMIT", ""},
		"look-alike constant":  {plain, upload, edits{{"limits.ts", "BASE + 1", "UNUSED + 1"}}, "stale", ""},
		"member of a constant": {plain, upload, edits{{"up.ts", "< MAX_TRIES", "< MAX_TRIES.length"}}, "stale: up.ts#upload changed", ""},
		"unused constant":      {plain, upload, edits{{"limits.ts", "UNUSED = 2", "UNUSED = 5"}, {"up.ts", "return 1", "return 2"}}, "verified", ""},
		"renamed constants":    {plain, upload, edits{{"limits.ts", "BASE", "FIRST"}, {"limits.ts", "MAX_TRIES", "TRIES"}, {"up.ts", "MAX_TRIES", "TRIES"}}, "verified", ""},
		"import":               {plain, upload, edits{{"up.ts", "'./net'", "'./net/mock'"}}, "stale: `send` in up.ts#upload came to mean net/mock.ts#send*in COMMIT", ""},
		"barrel":               {plain, upload, edits{{"net/index.ts", "http", "mock"}}, "stale: `send`*in COMMIT", ""},
		"shadowing file":       {plain, upload, edits{{"net.ts", "", uploader["net/mock.ts"]}}, "stale: `send`*net.ts#send*in COMMIT", ""},
		"dependency":           {plain, upload, edits{{"up.ts", "'timers'", "'other-timers'"}}, "stale: `sleep`", ""},
		"moved callees":        {plain, upload, edits{{"wire.ts", "", uploader["net/http.ts"]}, {"net/http.ts", "", ""}, {"net/index.ts", "./http", "../wire"}}, "verified", ""},
		"renamed callee":       {plain, upload, renameSend, "verified", ""},
		"renamed named":        {"It calls `send`", upload, renameSend, "stale", "send"},
		"callee":               {plain, upload, edits{{"net/http.ts", "502;", "503;"}}, "caveat: net/http.ts#send, which up.ts#upload calls, changed", ""},
		"an ordinary word":     {"It will send files", upload, edits{{"net/http.ts", "502;", "503;"}}, "caveat", ""},
		"named callee":         {"It relies on send()", upload, edits{{"net/http.ts", "502;", "503;"}}, "stale: net/http.ts#send", ""},
		"term in a callee":     {final, upload, edits{{"net/http.ts", "502;", "503;"}}, "stale: net/http.ts#send*in COMMIT*`502`", "502"},
		"term kept":            {final, upload, edits{{"net/http.ts", "!==", "!="}}, "caveat", ""},
		"comment":              {final, upload, edits{{"net/http.ts", "A 502", "This"}}, "verified", ""},
		"callee's callee":      {plain, upload, edits{{"net/http.ts", "+ mode", "- mode"}}, "verified", ""},
		"its rename":           {plain, upload, edits{{"net/http.ts", "post", "put"}}, "verified", ""},
		"term in cited code":   {"It waits 250ms", upload, edits{{"up.ts", "250", "2500"}}, "stale: up.ts#upload changed", "250"},
		"around a quote":       {plain, `up.ts:"sleep(250)"`, edits{{"up.ts", "i = 0", "i = 1"}}, "caveat: up.ts#upload, around", ""},
		"around lines":         {plain, "up.ts:8-8", edits{{"up.ts", "i = 0", "i = 1"}}, "caveat: up.ts#upload, around", ""},
		"wrapped quote":        {"It waits 250ms", `up.ts:"sleep("`, edits{{"up.ts", "(250)", "(\n250\n)"}}, "verified", ""},
		"constant on lines":    {plain, "up.ts:6-6", edits{{"limits.ts", "+ 1", "+ 2"}}, "stale: limits.ts#MAX_TRIES", ""},
		"constant off lines":   {plain, "up.ts:8-8", edits{{"limits.ts", "+ 1", "+ 2"}}, "verified", ""},
		"constant of a file":   {plain, "up.ts", edits{{"limits.ts", "+ 1", "+ 2"}}, "stale: limits.ts#MAX_TRIES", ""},
		"a quote's line":       {"There is an MSRV", `toolchain.toml:"rust-version"`, edits{{"toolchain.toml", "1.77.2", "1.90.0"}}, "caveat: the line of", ""},
		"term on that line":    {"MSRV is 1.77.2", `toolchain.toml:"rust-version"`, edits{{"toolchain.toml", "1.77.2", "1.90.0"}}, "stale", "1.77.2"},
		"term of a key":        {"MSRV is 1.77.2", "toolchain.toml#rust-version", edits{{"toolchain.toml", "1.77.2", "1.90.0"}}, "stale", "1.77.2"},
		"lost quote":           {"It runs 3 pods", `deploy.yml:"replicas: 3"`, edits{{"deploy.yml", "replicas: 3", "replicas: 5"}}, "stale", "3"},
		"go constant":          {plain, "api/get.go#Get", edits{{"conf/conf.go", "30", "60"}}, "stale: conf/conf.go#Timeout", ""},
		"go callee":            {plain, "api/get.go#Get", edits{{"api/wait.go", "1000", "10"}}, "caveat: api/wait.go#wait", ""},
		"go rename":            {plain, "api/get.go#Get", edits{{"api/wait.go", "wait(", "pause("}, {"api/get.go", "wait(", "pause("}}, "verified", ""},
		"python pattern":       {plain, "ansi.py#strip_ansi", edits{{"ansi.py", "a+", "b+"}}, "stale: ansi.py#ANSI", ""},
		"python addition":      {plain, "ansi.py#ALLOWED", edits{{"ansi.py", "\ndef ", "ALLOWED += ['*']\n\ndef "}}, "stale", ""},
		"trivial body":         {plain, "flags.ts#isAuthDisabled", edits{{"flags.ts", "isAuthDisabled", "isDarkMode"}}, "stale", ""},
		"moved, and constant":  {plain, upload, edits{{"down.ts", "", uploader["up.ts"]}, {"up.ts", "", ""}, {"limits.ts", "+ 1", "+ 2"}}, "stale: limits.ts#MAX_TRIES", ""},
	} {
		t.Run(name, func(t *testing.T) {
			ann := newUploader(t)
			id := ann.says(c.text, c.evidence)
			for _, e := range c.edits {
				if e[1] == "" {
					ann.Write(e[0], e[2])
				} else {
					ann.replace(e[0], e[1], e[2])
				}
			}
			ann.finds(id, strings.Replace(c.want, "COMMIT", "an uncommitted edit", 1))
			r := ann.finds(id, strings.Replace(c.want, "COMMIT", ann.push()[:7], 1))
			if !slices.Equal(r.Gone, strings.Fields(c.gone)) {
				t.Errorf("the terms %q have gone, want %q", r.Gone, c.gone)
			}
		})
	}
}

func TestAnUnchangedFootprintIsCheckedWithoutParsing(t *testing.T) {
	ann := newUploader(t)
	ann.replace("limits.ts", "+ 1", "+ 2")
	ann.replace("up.ts", "250", "300")
	id, inGo := ann.says("Uploads are retried", upload), ann.says("It has a time limit", "api/get.go#Get")
	ann.push()
	ann.replace("net/mock.ts", "true", "false")
	ann.Write("api/get_test.go", "package api\n")
	ann.Write("api/inner/inner.go", "package inner\n")
	ann.Write(".gitignore", "*.pb.go\n")
	ann.push()
	sam := ann.join("Sam", "--depth=1")
	sam.Write("api/made.pb.go", "package api\n")
	copies := must(filepath.Glob(filepath.Join(sam.env["MEMO_HOME"], "copies", "*.db")))
	db := must(sql.Open("sqlite", copies[0]))
	defer db.Close()
	must(db.Exec(`DELETE FROM cache`))
	parses := func() bool {
		sam.finds(id, "verified")
		sam.finds(inGo, "verified")
		return db.QueryRow(`SELECT 1 FROM cache`).Scan(new(int)) == nil
	}
	if parses() {
		t.Error("a clone without the pin's commit parsed files that are as pinned")
	}
	if sam.replace("limits.ts", "UNUSED = 2", "UNUSED = 5"); !parses() {
		t.Error("an edited file of the footprint was not parsed")
	}
}

func TestAFootprintBelongsToItsBranch(t *testing.T) {
	ann := newUploader(t)
	bob := ann.join("Bob")
	ann.replace("limits.ts", "+ 1", "+ 2")
	id := ann.says("Uploads are retried", upload)
	bob.finds(id, "elsewhere: *against an uncommitted edit")
	ann.push()
	bob.pull()
	bob.finds(id, "verified")
	ann.replace("limits.ts", "+ 2", "+ 3")
	commit := ann.push()
	ann.join("Cy").finds(id, "stale: *changed in "+commit[:7])
}

func TestARepinOfAFootprintKeepsTheOldCodeVerified(t *testing.T) {
	ann := newUploader(t)
	bob := ann.join("Bob")
	id := ann.says("Uploads are retried", upload)
	for _, edit := range [][3]string{{"net/http.ts", "502;", "503;"}, {"limits.ts", "+ 1", "+ 2"}} {
		ann.replace(edit[0], edit[1], edit[2])
		ann.push()
		ann.update(id, client.Change{Repin: true})
		ann.finds(id, "verified")
		bob.finds(id, "verified")
	}
}

func TestANoteOnAConstantsOldValueCannotBeRepinned(t *testing.T) {
	ann := newUploader(t)
	ann.replace("limits.ts", "BASE + 1", "3")
	id := ann.says("An upload tries 3 times", upload)
	ann.replace("limits.ts", "= 3", "= 1")
	ann.finds(id, "stale: *the code no longer has `3`")
	if _, err := ann.memo.Update(t.Context(), id, client.Change{Repin: true}); err == nil || !strings.Contains(err.Error(), "`3`") {
		t.Errorf("the repin gave %v", err)
	}
	ann.update(id, client.Change{Text: new("An upload tries 1 time")})
	ann.finds(id, "verified")
}

func TestACaveatReachesTheNotesThatCiteIt(t *testing.T) {
	ann := newUploader(t)
	citing := ann.says("So a slow upload is normal", "item:"+ann.says("Uploads are retried", upload))
	ann.replace("net/http.ts", "502;", "503;")
	ann.finds(citing, "caveat: net/http.ts#send")
}

func TestALongChainIsCoveredByABoundedPin(t *testing.T) {
	ann := newShop(t)
	code := "const C0 = 'hunter-value';\n"
	for i := 1; i <= 1000; i++ {
		code += fmt.Sprintf("const C%d = C%d + 1;\n", i, i-1)
	}
	ann.Write("chain.ts", code+"export function last() { return C1000; }\n")
	id := ann.says("It is the last", "chain.ts#last")
	if pins := must(json.Marshal(ann.finds(id, "verified").Pins)); len(pins) > 2*workspace.MaxFootprintList || strings.Contains(string(pins), "hunter") {
		t.Errorf("the pins are too large, or hold a value: %s", pins)
	}
	ann.replace("chain.ts", "const C0", "// The first.\nconst C0")
	ann.finds(id, "verified")
	ann.replace("chain.ts", "hunter", "gatherer")
	ann.finds(id, "stale")
}

func TestASupersededNoteOutlastsItsSuccessor(t *testing.T) {
	ann := newShop(t)
	bob := ann.join("Bob")
	old := ann.says("Install with npm", cartFile)
	ann.Write("package.json", `{"version": "1.0.0"}`)
	ann.push()
	next := ann.write(client.Note{Text: "Install with pnpm", Evidence: []string{"package.json"}, Edges: []workspace.Edge{{Kind: workspace.Supersedes, To: old}}}).ID
	ann.replace("package.json", "1.0.0", "1.0.1")
	ann.push()
	ann.finds(next, "stale")
	ann.finds(old, "superseded")
	bob.finds(old, "verified")
}

func TestAnOlderPinGetsItsFootprintFromItsCommit(t *testing.T) {
	ann := newUploader(t)
	older := func(commit string) string {
		it := workspace.Item{ID: workspace.NewID(), Proof: ann.finds(ann.note(upload), "verified").Proof}
		it.Text, it.Pins[0].Commit, it.Pins[0].Footprint = "Known at "+commit, commit, workspace.Footprint{}
		ann.post("/items", protocol.NewItems{Items: []workspace.Item{it}})
		return it.ID
	}
	known, unknown := older(ann.memo.Head()), older(strings.Repeat("a", 40))
	ann.replace("limits.ts", "UNUSED = 2", "UNUSED = 5")
	ann.finds(known, "verified")
	ann.replace("limits.ts", "+ 1", "+ 2")
	ann.finds(known, "stale: limits.ts#MAX_TRIES*in "+ann.push()[:7])
	ann.finds(unknown, "verified")
}

func TestAWideBarrelIsWatchedOnlyAlongTheWay(t *testing.T) {
	ann := newUploader(t)
	barrel := "export * from './way';\n"
	for i := range 20 {
		ann.Write(fmt.Sprintf("net/extra%d.ts", i), fmt.Sprintf("export function extra%d() {}\n", i))
		barrel = fmt.Sprintf("export * from './extra%d';\n", i) + barrel
	}
	ann.Write("net/extra1.ts", "import { send } from './http';\nexport function extra1() { send('', 0); }\n")
	ann.Write("net/extras/index.ts", "export * from '../extra0';\n")
	ann.Write("net/index.ts", "export * from './extras';\n"+barrel)
	ann.Write("net/way/index.ts", "export * from '../relay';\nexport function way() {}\n")
	ann.Write("net/relay.ts", "import { send, log } from './http';\nexport { send, log };\nexport function relay() {}\n")
	ann.push()
	id := ann.says("Uploads are retried", upload)
	if files := ann.finds(id, "verified").Pins[0].Footprint.Files; strings.Contains(string(files), "extra") {
		t.Errorf("the pin lists bystanders: %s", files)
	}
	for _, edit := range [][2]string{
		{"net/way.ts", "export * from './mock';\n"},
		{"net/way/index.ts", "export * from '../mock';\n"},
		{"net/relay.ts", "export { send } from './mock';\n"},
		{"net.tsx", "export * from './net/mock';\n"},
	} {
		ann.Git("checkout", "-q", ".")
		ann.Git("clean", "-qf")
		ann.finds(id, "verified")
		ann.Write(edit[0], edit[1])
		ann.finds(id, "stale: `send`")
	}
}

func TestAFileThatComesOutsideASparseCheckoutIsNoticed(t *testing.T) {
	ann := newUploader(t)
	ann.Write("lib/wire/index.ts", uploader["net/http.ts"])
	ann.replace("up.ts", "'./net'", "'./lib/wire'")
	ann.push()
	id, bob := ann.says("Uploads are retried", upload), ann.join("Bob")
	bob.Git("sparse-checkout", "set", "--no-cone", "/*", "!/lib/wire.ts")
	ann.Write("lib/wire.ts", uploader["net/mock.ts"])
	ann.push()
	bob.pull()
	bob.finds(id, "stale: `send`*lib/wire.ts#send")
}

func TestAFootprintReachesOutsideASparseCheckout(t *testing.T) {
	ann := newUploader(t)
	id := ann.says("Uploads are retried", upload)
	bob := ann.join("Bob")
	bob.Git("sparse-checkout", "set", "src")
	bob.finds(id, "verified")
	ann.finds(bob.says("Uploads may fail", upload), "verified")
	ann.replace("net/http.ts", "502;", "503;")
	ann.push()
	bob.pull()
	bob.finds(id, "caveat: net/http.ts#send")
}

func TestACopyDoesNotPassForThePlaceThatWasCited(t *testing.T) {
	const web, db = "web:\n  replicas: 3\n", "db:\n  replicas: 3\n"
	ann := newShop(t)
	ann.Write("pods.yml", web+db)
	ann.push()
	for _, id := range []string{ann.note(`pods.yml:"replicas: 3"`), ann.note("pods.yml:2-2")} {
		ann.Write("pods.yml", "# Pods\n"+db+web+"cache:\n  replicas: 3\n")
		ann.finds(id, "verified")
		ann.Write("pods.yml", "web:\n  replicas: 1\n"+db)
		r := ann.finds(id, "caveat: *stood in 2 places, and now stands in 1")
		ann.match(must(ann.memo.Diff(t.Context(), r)), "*-  replicas: 3*+  replicas: 1")
		ann.Write("pods.yml", "web:\n  replicas: 1\n"+db+"cache:\n  replicas: 3\n")
		ann.finds(id, "caveat: *has gone from a place")
	}
}

func TestAChangedConstantIsStaleForEveryKindOfReader(t *testing.T) {
	ann := newUploader(t)
	id, reader, base := ann.says("Uploads are retried", upload), ann.withoutClone(), ann.memo.Head()
	ann.join("Sal", "--depth=1").finds(id, "verified")
	ann.replace("limits.ts", "+ 1", "+ 2")
	ann.sync()
	reader.sees(id, "verified: holds in ")
	breaking := ann.push()
	ann.sync()
	reader.sees(id, "stale: *limits.ts#MAX_TRIES*changed in "+breaking[:7])
	for since, want := range map[string]int{base: 1, breaking: 0} {
		if stale := must(ann.memo.Check(t.Context(), since)); len(stale) != want {
			t.Errorf("%d notes went stale since %s, want %d", len(stale), since, want)
		}
	}
	ann.join("Sam", "--depth=1").finds(id, "stale: limits.ts#MAX_TRIES*this shallow clone cannot tell when")
}

func TestEachClassUpToAnInheritedMemberIsWatched(t *testing.T) {
	for extension, c := range map[string]struct{ base, heir, body, override, use string }{
		".ts": {"export class C0 { max = 3; }\n", "import { C%[2]d } from './c%[2]d';\nexport class C%[1]d\n  extends C%[2]d {\n%[3]s\n}\n", "other = 1;", "max = 9;", "up() { return this.max; }"},
		".py": {"class C0:\n    max = 3\n", "from c%[2]d import C%[2]d\nclass C%[1]d(C%[2]d):\n    %[3]s\n", "other = 1", "max = 9", "def up(self): return self.max"},
	} {
		t.Run(extension, func(t *testing.T) {
			ann := newShop(t)
			ann.Write("c0"+extension, c.base)
			for i := 1; i < 10; i++ {
				ann.Write(fmt.Sprint("c", i, extension), fmt.Sprintf(c.heir, i, i-1, c.body))
			}
			ann.Write("c10"+extension, fmt.Sprintf(c.heir, 10, 9, c.use))
			ann.push()
			id := ann.says("It has a limit", "c10"+extension+"#C10.up")
			ann.replace("c5"+extension, c.body, c.override)
			ann.finds(id, "stale: *C5.max")
		})
	}
}
