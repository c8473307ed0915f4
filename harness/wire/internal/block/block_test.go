package block

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestRemoveUndoesPut(t *testing.T) {
	m := Markdown("memo")
	pieces := []string{
		"\n", "\n", "\r\n", "\r", " ", "text", "caf\xe9", "# Title\n", "see `" + m.Begin + "`",
		"\n~~~\n" + m.Begin + "\n~~~\n", "\n````md\n```\n" + m.End + "\n````\n",
	}
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 1))
		src := [][]byte{nil, {}, []byte("\ufeff")}[r.IntN(3)]
		for range r.IntN(6) {
			src = append(src, pieces[r.IntN(len(pieces))]...)
		}
		first, err := m.Put(src, "old\n")
		second, _ := m.Put(first, "new\n\nlines\n")
		again, _ := m.Put(second, "new\n\nlines\n")
		body, _ := m.Body(second)
		back, _ := m.Remove(second)
		if err != nil || !bytes.HasPrefix(second, src) || body != "new\n\nlines\n" || !bytes.Equal(again, second) ||
			!bytes.Equal(back, src) || (back == nil) != (src == nil) {
			t.Fatalf("%q became %q, then %q (%v)", src, second, back, err)
		}
	}
}

func TestPut(t *testing.T) {
	for src, want := range map[string]string{
		"a\r\n":                              "a\r\n\r\n# m:begin\r\nx\r\n# m:end\r\n",
		"a\n  # m:begin \nold\n# m:end\nb\n": "a\n  # m:begin \nx\n# m:end\nb\n",
		"\ufeff# m:begin\n# m:end":           "\ufeff" + "# m:begin\nx\n# m:end",
	} {
		if got, err := Hash("m").Put([]byte(src), "x\n"); string(got) != want {
			t.Errorf("%q: got %q, %v", src, got, err)
		}
	}
}

func TestDamagedMarkers(t *testing.T) {
	const begin, end = "# m:begin\n", "# m:end\n"
	for _, src := range []string{begin, end, end + begin, begin + begin + end, begin + end + begin + end} {
		_, putErr := Hash("m").Put([]byte(src), "x\n")
		if _, err := Hash("m").Remove([]byte(src)); err == nil || putErr == nil {
			t.Errorf("%q was accepted", src)
		}
	}
}
