package tomledit_test

import (
	"bytes"
	"testing"

	"github.com/memo/memo/harness/wire/internal/tomledit"
)

func FuzzEdit(f *testing.F) {
	f.Add([]byte("model = 'a' # mine\ntext = '''\n[x]\n'''\n[servers.other]\nargs = [1, 2]\n"))
	table := tomledit.Table{Parent: "servers", Name: "memo", Keys: []string{"command"}}
	f.Fuzz(func(t *testing.T, src []byte) {
		with, err := table.Put(src, "command = \"memo\"\n")
		if err != nil {
			return
		}
		if keys, _, err := table.Read(with); keys["command"] != "memo" {
			t.Fatalf("%q has the keys %v: %v", with, keys, err)
		}
		had, marked, _ := table.Read(src)
		if without, err := table.Remove(with); had == nil && !marked && (err != nil || !bytes.Equal(without, src)) {
			t.Errorf("%q came back as %q: %v", src, without, err)
		}
	})
}
