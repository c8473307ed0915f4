package jsonedit_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/memo/memo/internal/jsonedit"
)

func FuzzEdit(f *testing.F) {
	f.Add([]byte(`{"servers": {"other": {"args": [1, "é", null]}}, "z": true}`))
	f.Add([]byte("\ufeff{\r\n\t// mine\r\n\t\"a\": [1,], /* b */\r\n}"))
	path := jsonedit.Path{"servers", "memo"}
	f.Fuzz(func(t *testing.T, src []byte) {
		doc := jsonedit.Parse(src)
		doc.Set(path, "set")
		edited, err := doc.Bytes()
		if err != nil {
			return
		}
		if doc = jsonedit.Parse(edited); doc.Text(path) != "set" {
			t.Fatalf("%q became %q", src, edited)
		}
		doc.Delete(path)
		undone, err := doc.Bytes()
		if err != nil {
			t.Fatalf("%q cannot be undone: %v", edited, err)
		}
		var before, after map[string]any
		if json.Unmarshal(src, &before) != nil {
			return
		}
		err = json.Unmarshal(undone, &after)
		delete(before, "servers")
		if delete(after, "servers"); err != nil || !reflect.DeepEqual(before, after) {
			t.Errorf("%q came back as %q: %v", src, undone, err)
		}
	})
}
