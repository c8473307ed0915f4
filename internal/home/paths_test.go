package home

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// topLevelNames calls every method of Folder, and returns the first part of each path.
func topLevelNames() (names []string) {
	folder := reflect.ValueOf(Folder(""))
	for i := range folder.NumMethod() {
		method := folder.Method(i)
		args := slices.Repeat([]reflect.Value{reflect.ValueOf("x")}, method.Type().NumIn())
		name, _, _ := strings.Cut(filepath.ToSlash(method.Call(args)[0].String()), "/")
		names = append(names, name)
	}
	return names
}

func TestTheManualListsEveryPath(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range topLevelNames() {
		if !regexp.MustCompile("(?m)^\\| [^|]*`" + regexp.QuoteMeta(name) + "/?`").Match(page) {
			t.Errorf("the table of stored formats in docs/limits.md lacks %s", name)
		}
	}
}

// It looks at each filepath.Join, for a name that Folder has or for any literal that is
// joined to memo's folder. The benchmarks look into the folder from outside, as tests do.
func TestNoOtherPackageSpellsAPath(t *testing.T) {
	names, root := topLevelNames(), os.DirFS("../..")
	isFolder := regexp.MustCompile(`\.Home\(\)$|[sS]tateDir$|memoHome$|^string\(.*\.[hH]ome\)$|^home\.Folder\(`).MatchString
	joins := 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (slices.Contains([]string{".git", "bench", "internal/home", "internal/dbtest"}, name) || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || types.ExprString(call.Fun) != "filepath.Join" || len(call.Args) < 2 {
				continue
			}
			joins++
			literal, ok := call.Args[1].(*ast.BasicLit)
			if ok && (isFolder(types.ExprString(call.Args[0])) || slices.Contains(names, strings.Trim(literal.Value, `"`))) {
				t.Errorf("%s spells %s; name it in internal/home", name, types.ExprString(call))
			}
		}
		return nil
	})
	if err != nil || joins == 0 {
		t.Fatalf("read %d joins: %v", joins, err)
	}
}
