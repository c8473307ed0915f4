package jsonedit

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A generator writes random documents twice: as people might, and as plain JSON.
type generator struct {
	*rand.Rand
	loose, strict strings.Builder
	objects       []Path
	values        []Path
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) token(text string) {
	g.gap()
	g.loose.WriteString(text)
	g.strict.WriteString(text)
}

func (g *generator) gap() {
	g.loose.WriteString(g.pick("", "", " ", "\n", "\n  ", "\r\n\t", "\n\n", " /* , } */", " // \"x\": {\n"))
}

func (g *generator) value(p Path) {
	switch kind := g.IntN(4); {
	case len(p) == 0 || len(p) < 3 && kind == 0:
		g.objects = append(g.objects, p)
		g.container("{", "}", func(i int) Path {
			g.token(fmt.Sprintf(`"k%d"`, i))
			g.token(":")
			return p.To(fmt.Sprintf("k%d", i))
		})
	case len(p) < 3 && kind == 1:
		g.container("[", "]", func(i int) Path { return p.To(i) })
	default:
		g.token(g.pick("1.50", "-1E3", "true", "null", `"a//b"`, `"\"/*\\"`, `"\u00e9é"`))
	}
}

func (g *generator) container(open, closer string, item func(int) Path) {
	g.token(open)
	n := g.IntN(4)
	for i := range n {
		if i > 0 {
			g.token(",")
		}
		p := item(i)
		g.values = append(g.values, p)
		g.value(p)
	}
	if n > 0 && g.IntN(4) == 0 {
		g.gap()
		g.loose.WriteString(",")
	}
	g.token(closer)
}

func eachDocument(t *testing.T, check func(g *generator, src string)) {
	for seed := range uint64(3000) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		g.loose.WriteString(g.pick("", "", "\ufeff"))
		g.value(nil)
		g.gap()
		if check(g, g.loose.String()); t.Failed() {
			t.Fatalf("seed %d: %q", seed, g.loose.String())
		}
	}
}

func TestReadsAsPlainJSON(t *testing.T) {
	eachDocument(t, func(g *generator, src string) {
		if d := Parse([]byte(src)); string(d.Raw(nil)) != g.strict.String() {
			t.Errorf("got %s, %v", d.Raw(nil), d.err)
		}
	})
}

func TestDeleteUndoesSet(t *testing.T) {
	eachDocument(t, func(g *generator, src string) {
		at := g.objects[g.IntN(len(g.objects))].To("new", "list")
		d := Parse([]byte(src))
		d.Append(at, map[string]string{"a": "<é>"})
		d.Append(at, 2)
		if got := string(d.Raw(at)); got != `[{"a":"<é>"},2]` {
			t.Errorf("got %s, %v", got, d.err)
		}
		edited := string(d.src)
		d.Delete(at.To(1))
		d.Delete(at.To(0))
		d.Prune(at, Parse([]byte(src)))
		if got, err := d.Bytes(); string(got) != src {
			t.Errorf("got %q, %v from %q", got, err, edited)
		}
	})
}

func TestDeleteKeepsEverythingElse(t *testing.T) {
	eachDocument(t, func(g *generator, src string) {
		if len(g.values) == 0 {
			return
		}
		at := g.values[g.IntN(len(g.values))]
		d, plain := Parse([]byte(src)), Parse([]byte(g.strict.String()))
		n, siblings := d.find(at), d.Len(at[:len(at)-1])
		comments := func(s string) int { return strings.Count(s, "/* , } */") + strings.Count(s, `// "x": {`) }
		want := comments(src) - comments(string(d.src[n.Lead:n.End]))
		d.Delete(at)
		plain.Delete(at)
		if !json.Valid(plain.src) || string(d.Raw(nil)) != string(plain.src) ||
			d.Len(at[:len(at)-1]) != siblings-1 || comments(string(d.src)) != want {
			t.Errorf("deleting %v gave %q, %v", at, d.src, d.err)
		}
	})
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	eachDocument(t, func(g *generator, src string) {
		whole := Parse([]byte(src))
		root := whole.root
		d := Parse(whole.src[:root.Start+1+g.IntN(root.End-root.Start-1)])
		d.Set(Path{"a"}, 1)
		if got, err := d.Bytes(); err == nil {
			t.Errorf("got %q", got)
		}
	})
}

func TestLayoutFollowsTheFile(t *testing.T) {
	for src, want := range map[string]string{
		"":                              "{\n  \"a\": {\n    \"b\": [1, 2]\n  }\n}\n",
		`{"x":1}`:                       `{"x":1,"a":{"b":[1,2]}}`,
		`{ "x": 1 }`:                    `{ "x": 1, "a": {"b": [1, 2]} }`,
		`{"a": null}`:                   `{"a": {"b": [1, 2]}}`,
		`{"a": 1, "a": {"b":[1, 2.0]}}`: `{"a": 1, "a": {"b":[1, 2.0]}}`,
		"{\r\n\t\"x\": 1 // c\r\n}":     "{\r\n\t\"x\": 1, // c\r\n\t\"a\": {\r\n\t\t\"b\": [1, 2]\r\n\t}\r\n}",
		"{\n    \"a\": {},\n}\n":        "{\n    \"a\": {\n        \"b\": [1, 2]\n    },\n}\n",
	} {
		d := Parse([]byte(src))
		d.Set(Path{"a", "b"}, []int{1, 2})
		if got, err := d.Bytes(); string(got) != want {
			t.Errorf("%q: got %q, %v", src, got, err)
		}
	}
}
