package verify

import (
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/keys"
)

// wholeValue names all of a JSON file, as an import does.
const wholeValue = "default"

// importedValues lists what a use such as "./conf.json#default.retries" may read: that
// key, or else the whole file.
func importedValues(outside string) []codegraph.Ref {
	file, key, _ := strings.Cut(outside, "#")
	file, isInRepo := strings.CutPrefix(file, "./")
	if !isInRepo || !strings.HasSuffix(file, ".json") {
		return nil
	}
	return []codegraph.Ref{{Path: file, Name: strings.TrimPrefix(key, wholeValue+".")}, {Path: file, Name: wholeValue}}
}

// jsonValue finds what one of the importedValues names.
func jsonValue(tree Tree, ref codegraph.Ref) (value keys.Found, found bool) {
	if !strings.HasSuffix(ref.Path, ".json") {
		return value, false
	}
	content, _ := tree.Read(ref.Path)
	file, err := keys.Parse(keys.Format(ref.Path), Text(content))
	if err != nil {
		return value, false
	}
	if ref.Name != wholeValue {
		return file.Find(ref.Name)
	}
	value = file.Whole()
	value.First, value.Last = 1, len(splitLines(content))
	return value, true
}
