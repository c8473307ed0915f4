// Package layout_test holds the rules on which folder may import which.
package layout_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/memo/memo/"

// mayImport lists what each folder may import, beside itself and internal.
var mayImport = map[string][]string{
	"codegraph": {},
	"workspace": {"codegraph"},
	"gateway":   {"workspace", "codegraph"},
	"client":    {"gateway", "workspace", "codegraph"},
	"usage":     {},
	"harness":   {"client", "usage", "workspace"},
	"internal":  {},
}

// protocol is the one package of internal that may import folders: its bodies hold notes.
const protocol = "internal/protocol"

// mustNotImport keeps the pure folders pure, and cgo out of the gateway.
var mustNotImport = map[string][]string{
	"codegraph": {"net", "net/http", "database/sql", "os/exec"},
	"workspace": {"net", "net/http", "database/sql", "os", "os/exec", module + "codegraph/lang"},
	"gateway":   {module + "codegraph/lang"},
}

func TestFoldersImportOnlyWhatTheyMay(t *testing.T) {
	root := os.DirFS("../..")
	for folder, allowed := range mayImport {
		imports := importsIn(t, root, folder)
		if len(imports) == 0 {
			t.Errorf("%s has no source", folder)
		}
		for file, paths := range imports {
			for _, path := range paths {
				inside, ours := strings.CutPrefix(path, module)
				other, _, _ := strings.Cut(inside, "/")
				allowed := allowed
				if strings.HasPrefix(file, protocol+"/") {
					allowed = []string{"workspace", "gateway"}
				}
				if inside == protocol {
					other = "gateway"
				}
				if ours && other != folder && other != "internal" && !slices.Contains(allowed, other) || slices.Contains(mustNotImport[folder], path) {
					t.Errorf("%s imports %s", file, path)
				}
			}
		}
	}
}

func importsIn(t *testing.T, root fs.FS, folder string) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := fs.WalkDir(root, folder, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		if file.Name.Name == "main" {
			return nil // a generator, which nothing links
		}
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			imports[name] = append(imports[name], path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
