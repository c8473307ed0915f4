package block_test

import (
	"bytes"
	"testing"

	"github.com/memo/memo/harness/wire/internal/block"
)

func FuzzMarkers(f *testing.F) {
	f.Add([]byte("\ufeff# Title\r\n\r\n```\n<!-- memo:begin -->\n```\ntext"))
	f.Add([]byte("a\n<!-- memo:begin -->\nold\n<!-- memo:end -->\nb\n"))
	m := block.Markdown("memo")
	f.Fuzz(func(t *testing.T, src []byte) {
		with, err := m.Put(src, "new\n")
		if err != nil {
			return
		}
		if body, _ := m.Body(with); body != "new\n" {
			t.Fatalf("%q has the body %q", with, body)
		}
		without, err := m.Remove(with)
		if _, had := m.Body(src); err != nil || !had && !bytes.Equal(without, src) {
			t.Errorf("%q came back as %q: %v", src, without, err)
		}
	})
}
