package tomledit

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func table() Table { return Table{"servers", "memo"} }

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

func TestEditsThatReachFurtherAreRefused(t *testing.T) {
	const begin, own, end = "# memo:begin\n", "[servers.memo]\na = 1\n", "# memo:end\n"
	for _, src := range []string{
		begin + own + "[theirs]\nb = 2\n" + end,
		"text = '''\n" + begin + end + "'''\n",
	} {
		_, putErr := table().Put([]byte(src), "a = 1\n")
		if _, err := table().Remove([]byte(src)); err == nil || putErr == nil {
			t.Errorf("%q was accepted", src)
		}
	}
	for _, after := range []string{"b = 2\n", "[servers.memo.env]\n"} {
		if got, err := table().Remove([]byte(begin + own + end + after)); err == nil {
			t.Errorf("left %q behind", got)
		}
	}
}
