package tomledit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func table() Table { return Table{"servers", "memo", []string{"a"}} }

func TestRemoveUndoesPut(t *testing.T) {
	pieces := []string{
		"k%d = nan # note", "k%d = 1_000", "[t%d]", "[[list]] # %d", "[servers.s%d]", "servers.d%d.x = 1",
		"k%d = '''\n[servers.memo]\n'''", "k%d = [\n  1,\n]", "\n# %d\n", "k%d = 2020-01-02T03:04:05+01:00",
	}
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 1))
		src := []string{"", "\ufeff"}[r.IntN(2)]
		for i := range r.IntN(6) {
			src += fmt.Sprintf(pieces[r.IntN(len(pieces))], i) + "\n"
		}
		if r.IntN(3) == 0 {
			src = strings.TrimSuffix(src, "\n")
		}
		if r.IntN(3) == 0 {
			src = strings.ReplaceAll(src, "\n", "\r\n")
		}
		put, err := table().Put([]byte(src), "a = 1\n")
		keys, marked, _ := table().Read(put)
		back, _ := table().Remove(put)
		if err != nil || !marked || len(keys) != 1 || keys["a"] != int64(1) || string(back) != src {
			t.Fatalf("%q became %q, then %q (%v)", src, put, back, err)
		}
	}
}

func TestRemoveKeepsWhatOthersPutAroundTheTable(t *testing.T) {
	const begin, own, end, theirs = "# memo:begin\n", "[servers.memo]\na = 1\n", "# memo:end\n", "[theirs] # why\nb = 2\n"
	for src, want := range map[string]string{
		"x = 1\n\n" + begin + own + "\n" + theirs + end:              "x = 1\n\n" + theirs,
		begin + "x = 1\n" + own + end:                                "x = 1\n",
		begin + own + "b = [\n 2]\n" + end:                           "# b = [\n#  2]\n",
		begin + own + end + theirs + "[servers.memo.env]\nc = 3\n":   theirs,
		end + theirs + begin + own:                                   theirs,
		theirs + end:                                                 theirs,
		"[servers]\n  [servers.'memo']\n    a = [\n1,\n]\n" + theirs: theirs,
		"[servers]\nmemo = { a = 1 }\nother.a = 2\n":                 "[servers]\nother.a = 2\n",
		"\ufeffservers.memo.a = 1\r\nx = 1\r\n":                      "\ufeffx = 1\r\n",
		"x = '''\n" + begin + own + end + "'''\n":                    "x = '''\n" + begin + own + end + "'''\n",
	} {
		if got, err := table().Remove([]byte(src)); err != nil || string(got) != want {
			t.Errorf("%q became %q, want %q: %v", src, got, want, err)
		}
	}
}

func TestTablesAndMarkersMayComeInAnyOrder(t *testing.T) {
	own := []string{"# memo:begin\n", "# memo:end\n", "[servers.memo]\na = 1\n", "[servers.memo.env]\nc = 3\n"}
	theirs := []string{"[servers.memos]\na = 1\n", "[[list]]\ns = \"\"\"\n[servers.memo]\n\"\"\"\n", "# note\n", "[t]\nm = [\n[1],\n]\n"}
	for seed := range uint64(300) {
		pieces := slices.Concat(own, theirs)
		r := rand.New(rand.NewPCG(seed, 2))
		r.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
		src := strings.Join(pieces, "")
		want := strings.Join(slices.DeleteFunc(pieces, func(p string) bool { return slices.Contains(own, p) }), "")
		put, putErr := table().Put([]byte(src), "a = 2\n")
		for _, from := range []string{src, string(put)} {
			if got, err := table().Remove([]byte(from)); err != nil || putErr != nil || string(got) != want {
				t.Fatalf("%q became %q: %v, %v", from, got, putErr, err)
			}
		}
	}
}

func TestEditsThatReachFurtherAreRefused(t *testing.T) {
	if got, err := table().Put([]byte("text = '''\n# memo:begin\n# memo:end\n'''\n"), "a = 1\n"); err == nil {
		t.Errorf("wrote into a string: %q", got)
	}
	if got, err := table().Remove([]byte("servers = { memo = { a = 1 }, other = { a = 2 } }\n")); err == nil {
		t.Errorf("left %q", got)
	}
}
