package keys_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"gopkg.in/yaml.v3"

	"github.com/memo/memo/internal/keys"
)

func parse(t *testing.T, format, text string) *keys.File {
	t.Helper()
	file, err := keys.Parse(format, []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return file
}

func find(t *testing.T, format, text, key string) keys.Found {
	t.Helper()
	found, ok := parse(t, format, text).Find(key)
	if !ok {
		t.Fatalf("no %s in\n%s", key, text)
	}
	return found
}

func TestAValueIsWhatItSays(t *testing.T) {
	const same, other = true, false
	for _, c := range []struct {
		format, key, a, b string
		same              bool
	}{
		{"JSON", "a", `{"a":{"x":1,"y":"é"}}`, "// c\n{\"b\":0, \"a\": {\"y\":\"\\u00e9\", /* c */ \"x\":1,},}", same},
		{"JSON", "s.test:unit", `{"s":{"test":"a","test:unit":"b"}}`, `{"s":{"test":"c","test:unit":"b"}}`, same},
		{"JSON", "exports../sub", `{"exports":{".":"a","./sub":"b"}}`, `{"exports":{".":"a","./sub":"c"}}`, other},
		{"JSON", "exports...types", `{"exports":{".":{"types":"a"}}}`, `{"exports":{".":{"types":"b"}}}`, other},
		{"JSON", `d["@s/p"]`, `{"d":{"@s/p":"1"}}`, `{"d":{"@s/p":"2"}}`, other},
		{"JSON", `"a.b"`, `{"a.b":1,"a":{"b":1}}`, `{"a.b":1,"a":{"b":2}}`, same},
		{"JSON", "a.b", `{"a.b":1,"a":{"c":1}}`, `{"a.b":2,"a":{"c":1}}`, other},
		{"JSON", "a[1].b", `{"a":[0,{"b":1}]}`, `{"a":[9,{"b":1},2]}`, same},
		{"JSON", "a.1", `{"a":[1,2]}`, `{"a":[2,1]}`, other},
		{"JSON", "a", `{"a":[1,2]}`, `{"a":[2,1]}`, other},
		{"JSON", "a", `{"a":[]}`, `{"a":{}}`, other},
		{"JSON", "a", `{"a":1}`, `{"a":"1"}`, other},
		{"JSON", "a", `{"a":1.1}`, `{"a":1.10}`, other},
		{"JSON", "a", `{"a":9007199254740993}`, `{"a":9007199254740992}`, other},
		{"JSON", "a", `{"a":1}`, `{"a":1,"a":2}`, other},
		{"YAML", "a", "a: {x: b, y: [yes, ~, 16]}", "a: # c\n  y:\n  - 'yes'\n  - null\n  - 0x10\n  \"x\": \"b\"", same},
		{"YAML", "a", "a: one two", "a: >-\n  one\n  two\n", same},
		{"YAML", "a", "a: 3.1", "a: 3.10", other},
		{"YAML", "a", "a: true", "a: 'true'", other},
		{"YAML", "a", "a: 123456789012345678901234567890", "a: 123456789012345678901234567891", other},
		{"YAML", "a", "a: !Join [x]", "a: !Split [x]", other},
		{"YAML", "on.push", "on: {push: 1}", "'on': {push: 1}", same},
		{"YAML", "a", "b: &b 1\na: *b", "b: &b 2\na: *b", other},
		{"YAML", "a", "a: {x: 1, y: 2}", "b: &b {x: 1, y: 0}\nc: &c {x: 0}\na: {y: 2, <<: [*b, *c]}", same},
		{"YAML", "a.x", "b: &b {x: 1}\na: {<<: *b}", "b: &b {x: 2}\na: {<<: *b}", other},
		{"YAML", "a", "a: 1", "a: 1\na: 2", other},
		{"YAML", "a", "a: 1", "---\nb: 2\n---\na: 1\n---\n", same},
		{"YAML", "a", "a: 1\n---\na: 2", "a: 1\n---\na: 3", other},
		{"YAML", "a", "a: 1\n---\na: 2", "a: 2\n---\na: 1", other},
		{"YAML", "[0].a", "a: 1\n---\na: 2", "a: 1\n---\na: 3", same},
		{"TOML", "a", "[a]\nx = 'b' # c\ny = 1_000", "a = { y = 1000, x = \"b\" }", same},
		{"TOML", "a", "[[a]]\nx = 1.50\n[[a]]\nx = 2", "a = [{x = 1.50}, {x = 2}]", same},
		{"TOML", "a.v", "a.v = 1.1", "a.v = 1.10", other},
		{"TOML", "a", "a = 1979-05-27T07:32:00", "a = 1979-05-27T07:32:00Z", other},
		{"TOML", "t.'cfg(a.b)'.x", "[t.'cfg(a.b)']\nx = 1", "[t.\"cfg(a.b)\"]\nx = 2", other},
	} {
		if got := find(t, c.format, c.a, c.key).Hash == find(t, c.format, c.b, c.key).Hash; got != c.same {
			t.Errorf("%s is the same in %q and %q: %v", c.key, c.a, c.b, got)
		}
	}
}

func TestAKeyHasItsLines(t *testing.T) {
	files := map[string]string{
		"JSON": "{\n\"a\": {\n\"b\":\n1\n},\n\"c\": 2\n}",
		"YAML": "a:\n  b: |\n    x\n    y\n\n# c\nc:\n- 1\n- d: 2\n  e: 3\n---\nf: 1\n",
		"TOML": "s = '''\n[x]\n'''\n[a]\nb = [ # ]\n1,\n]\n\n[[c]]\nd = 1\n[[c]]\nd = 2\n[c.e]\nf.g = \"\\\"[\"",
	}
	for place, want := range map[string]string{
		"JSON a": "2-5", "JSON a.b": "3-4", "JSON c": "6-6",
		"YAML a": "1-4", "YAML a.b": "2-4", "YAML c": "7-10", "YAML c[1].d": "9-9", "YAML f": "12-12",
		"TOML s": "1-3", "TOML a": "4-7", "TOML a.b": "5-7", "TOML c[0].d": "10-10", "TOML c[1]": "11-14", "TOML c[1].e.f.g": "14-14",
	} {
		format, key, _ := strings.Cut(place, " ")
		if found := find(t, format, files[format], key); fmt.Sprintf("%d-%d", found.First, found.Last) != want {
			t.Errorf("%s is at %d-%d, not %s", place, found.First, found.Last, want)
		}
	}
}

func TestBrokenAndBottomlessFilesAreErrors(t *testing.T) {
	const deep = 1 << 16
	merges := "b: &b {"
	for i := range 2000 {
		merges += fmt.Sprintf("k%d: 1, ", i)
	}
	for format, texts := range map[string][]string{
		"JSON": {`{"a": hunter2}`, "<<<<<<< HEAD\n{}", strings.Repeat("[", deep)},
		"YAML": {"a: [hunter2", "a: &a [*a]", strings.Repeat("[", deep), merges + "}\nc:\n" + strings.Repeat("- <<: *b\n", 2000)},
		"TOML": {"a = hunter2", "a = 1\na = 2", "a = " + strings.Repeat("[", deep), strings.Repeat("a.", deep/8) + "a = 1"},
	} {
		for _, text := range texts {
			if _, err := keys.Parse(format, []byte(text)); err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s %.40q gives %v", format, text, err)
			}
		}
	}
}

// Expanded, the last value would have 3^80 scalars.
func TestAliasesAreNotExpanded(t *testing.T) {
	bomb := func(seed string) string {
		text := "l0: &l0 " + seed + "\n"
		for i := range 80 {
			text += fmt.Sprintf("l%d: &l%[1]d {a: *l%d, a.a: *l%[2]d, a.a.a: *l%[2]d}\n", i+1, i)
		}
		return text
	}
	file := parse(t, "YAML", bomb("x"))
	found, _ := file.Find("l80")
	if _, ok := file.Find("l80" + strings.Repeat(".a", 70) + ".b"); ok || found.HasSecret() || len(file.Keys(500)) != 500 ||
		found.Hash == find(t, "YAML", bomb("z"), "l80").Hash {
		t.Error("the file is misread")
	}
}

func TestSecretsAreKnownByTheirKeys(t *testing.T) {
	const text = `
db: {password: hunter2, host: db.internal, url: "postgres://app:Tr0ub4dor@db/shop"}
tokens: {api_key: [Zx81kQp7Lm20Vb55]}
env: [{name: DB_PASSWORD, value: hunter2}, {name: PORT, value: "80"}]
deps: {next-auth: ^4.24.5, jsonwebtoken: ^9.0.0}
POSTGRES_PASSWORD: postgres1
pin: {password: 482913}
password: {prod: Tr0ub4dor}
auth: {provider: github, retries: 3, enabled: true}
`
	for key, want := range map[string]bool{
		"db": true, "db.password": true, "db.url": true, "tokens.api_key[0]": true, "env": true, "env[0].value": true, "POSTGRES_PASSWORD": true, "pin.password": true,
		"password.prod": true, "auth": false, "db.host": false, "env[1]": false, "deps": false,
	} {
		if got := find(t, "YAML", text, key).HasSecret(); got != want {
			t.Errorf("%s is a secret: %v", key, got)
		}
	}
}

func randomTable(random *rand.Rand, depth int) map[string]any {
	names := []string{"a", "b", "a.b", ".", "./x", "@s/p", "t:u", "0", "x y", "é", "#", `"`, "[0]", "", "'a'"}
	table := map[string]any{}
	for range 1 + random.IntN(4) {
		var v any = fmt.Sprint("v\n#]\"'", random.Int64())
		switch kind := random.IntN(4); {
		case depth > 0 && kind == 0:
			v = randomTable(random, depth-1)
		case depth > 0 && kind == 1:
			v = []map[string]any{randomTable(random, depth-1), randomTable(random, depth-1)}
		}
		table[names[random.IntN(len(names))]] = v
	}
	return table
}

// Every value is unique, so a key that led to another's would be seen.
func TestEveryListedKeyFindsItsOwnValueInEachFormat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 8))
	for range 150 {
		data := randomTable(random, 3)
		hashes := map[string]string{}
		for format, marshal := range map[string]func(any) ([]byte, error){"JSON": json.Marshal, "YAML": yaml.Marshal, "TOML": toml.Marshal} {
			text, _ := marshal(data)
			file, seen := parse(t, format, string(text)), map[string]bool{}
			for _, key := range file.Keys(1000) {
				found, ok := file.Find(key.Spelling)
				lines := bytes.Split(text, []byte("\n"))
				if !ok || seen[found.Hash] || hashes[key.Spelling] != "" && hashes[key.Spelling] != found.Hash || found.First < 1 ||
					!bytes.Contains(bytes.Join(lines[found.First-1:found.Last], nil), []byte(key.Text[min(len(key.Text), 6):])) {
					t.Fatalf("%s gives %+v in\n%s", key.Spelling, found, text)
				}
				seen[found.Hash], hashes[key.Spelling] = true, found.Hash
			}
		}
	}
}
