package main

import (
	"bytes"
	"encoding/json"
	"go/constant"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

// compiledModule is the project as the compiler sees it.
type compiledModule struct {
	files    *token.FileSet
	importer types.Importer
	public   []*types.Package
	apiError types.Object
	sources  []string // of this command
}

func loadModule(t *testing.T) compiledModule {
	patterns := []string{"."} // whose build has left all of this in the cache
	for _, path := range promisedPackages {
		patterns = append(patterns, modulePath+path)
	}
	m, exports := compiledModule{files: token.NewFileSet()}, map[string]string{}
	for all := json.NewDecoder(bytes.NewReader(goList(t, append([]string{"-deps", "-export", "-json=ImportPath,Export,GoFiles"}, patterns...)...))); all.More(); {
		var p struct {
			ImportPath, Export string
			GoFiles            []string
		}
		if err := all.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if exports[p.ImportPath] = p.Export; p.ImportPath == modulePath+"cmd/memo" {
			m.sources = p.GoFiles
		}
	}
	m.importer = importer.ForCompiler(m.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range patterns[1:] {
		p, err := m.importer.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		m.public = append(m.public, p)
	}
	for _, path := range []string{"workspace", "gateway/api"} { // in full, for their constants
		p, err := m.importer.Import(modulePath + path)
		if err != nil {
			t.Fatal(err)
		}
		m.apiError = p.Scope().Lookup("Error")
	}
	return m
}

func goList(t *testing.T, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.Command("go", append([]string{"list", "-buildvcs=false"}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &stderr)
	}
	return out
}

// promisedPackages are the Go API. Another package's type counts only if one of these
// shows it, and its constants then count too.
var promisedPackages = []string{"client", "harness/runner"}

// goSurface spells declarations without what their users cannot depend on: the
// names of parameters, and where an internal type lives.
type goSurface struct {
	surface
	aliases map[*types.TypeName]*types.TypeName // the public name of an internal type
	visited map[*types.TypeName]bool
}

func (m compiledModule) newGoSurface() goSurface {
	g := goSurface{surface{}, map[*types.TypeName]*types.TypeName{}, map[*types.TypeName]bool{}}
	for _, object := range m.exportedObjects() {
		if alias, ok := object.(*types.TypeName); ok && alias.IsAlias() {
			if target, ok := types.Unalias(alias.Type()).(*types.Named); ok && isHidden(target.Obj()) && g.aliases[target.Obj()] == nil {
				g.aliases[target.Obj()] = alias
			}
		}
	}
	return g
}

func (m compiledModule) exportedObjects() (all []types.Object) {
	for _, p := range m.public {
		for _, name := range p.Scope().Names() {
			if token.IsExported(name) {
				all = append(all, p.Scope().Lookup(name))
			}
		}
	}
	return all
}

func isOurs(o types.Object) bool {
	return o.Pkg() != nil && strings.HasPrefix(o.Pkg().Path(), modulePath)
}

func isHidden(o types.Object) bool {
	return isOurs(o) && (!o.Exported() || strings.Contains(o.Pkg().Path(), "/internal/"))
}

func (m compiledModule) exported(*testing.T) surface { return m.promised().surface }

func (m compiledModule) promised() goSurface {
	g := m.newGoSurface()
	for _, p := range m.public {
		g.add("%s package %s", p.Name(), strings.TrimPrefix(p.Path(), modulePath))
	}
	for _, object := range m.exportedObjects() {
		switch name := object.Pkg().Name() + "." + object.Name(); o := object.(type) {
		case *types.Const:
			g.addConstant(o)
		case *types.Var:
			g.add("%s var %s", name, g.spell(o.Type()))
		case *types.Func:
			g.add("%s %s", name, g.spell(o.Type()))
		case *types.TypeName:
			if target := g.spell(o.Type()); target != name {
				g.add("%s = %s", name, target)
			}
		}
	}
	g.spell(m.apiError.Type()) // which the SDK returns as an error
	return g
}

func (g goSurface) addConstant(c *types.Const) {
	value := "" // a limit or a version may rise
	if c.Val().Kind() == constant.String {
		value = "= " + c.Val().ExactString()
	}
	g.add("%s.%s const %s %s", c.Pkg().Name(), c.Name(), g.spell(c.Type()), value)
}

// spell also lists each of the project's types that it meets, since a caller can use
// the fields of a result whose type it cannot name.
func (g goSurface) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name := g.nameOf(t.Obj())
		if isOurs(t.Obj()) && !g.visited[t.Obj()] {
			g.visited[t.Obj()] = true
			g.addType(name, t.Origin())
			g.addConstantsOf(t)
		}
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, g.spell(argument))
		}
		return name + bracketed(arguments)
	case *types.Pointer:
		return "*" + g.spell(t.Elem())
	case *types.Slice:
		return "[]" + g.spell(t.Elem())
	case *types.Map:
		return "map[" + g.spell(t.Key()) + "]" + g.spell(t.Elem())
	case *types.Signature:
		text := "func" + g.typeParameters(t.TypeParams()) + "(" + g.tuple(t.Params(), t.Variadic()) + ")"
		if t.Results().Len() > 0 {
			text += " (" + g.tuple(t.Results(), false) + ")"
		}
		return text
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func (g goSurface) addConstantsOf(t *types.Named) {
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && !isHidden(c) && types.Identical(c.Type(), t) {
			g.addConstant(c)
		}
	}
}

func (g goSurface) nameOf(o *types.TypeName) string {
	if alias := g.aliases[o]; alias != nil {
		o = alias
	}
	if o.Pkg() == nil {
		return o.Name()
	}
	return o.Pkg().Name() + "." + o.Name()
}

func bracketed(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return "[" + strings.Join(words, ", ") + "]"
}

func (g goSurface) typeParameters(list *types.TypeParamList) string {
	var words []string
	for p := range list.TypeParams() {
		words = append(words, p.Obj().Name()+" "+types.TypeString(p.Constraint(), (*types.Package).Name))
	}
	return bracketed(words)
}

func (g goSurface) tuple(values *types.Tuple, variadic bool) string {
	var words []string
	for v := range values.Variables() {
		words = append(words, g.spell(v.Type()))
	}
	if last := len(words) - 1; variadic {
		words[last] = "..." + strings.TrimPrefix(words[last], "[]")
	}
	return strings.Join(words, ", ")
}

func (g goSurface) addType(name string, t *types.Named) {
	head := name + " type" + g.typeParameters(t.TypeParams())
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		g.add("%s struct", head)
		g.addFields(name, underlying)
	case *types.Interface:
		// One line, since another method would break every implementation.
		var methods []string
		for method := range underlying.Methods() {
			methods = append(methods, method.Name()+strings.TrimPrefix(g.spell(method.Type()), "func"))
		}
		g.add("%s interface { %s }", head, strings.Join(methods, "; "))
		return
	default:
		g.add("%s %s", head, g.spell(underlying))
	}
	ofValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method := selection.Obj(); method.Exported() {
			kind := "method"
			if ofValue.Lookup(method.Pkg(), method.Name()) == nil {
				kind = "pointer method"
			}
			g.add("%s.%s %s%s", name, method.Name(), kind, strings.TrimPrefix(g.spell(method.Type()), "func"))
		}
	}
}

func (g goSurface) addFields(name string, fields *types.Struct) {
	for i := range fields.NumFields() {
		field, kind := fields.Field(i), "field"
		if field.Embedded() {
			kind = "embedded"
		}
		if tag := reflect.StructTag(fields.Tag(i)); field.Exported() {
			g.add("%s.%s %s %s %s", name, field.Name(), kind, g.spell(field.Type()), tag)
		} else if promoted, ok := pointee(field.Type()).Underlying().(*types.Struct); ok && field.Embedded() {
			g.addFields(name, promoted)
		}
	}
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}
