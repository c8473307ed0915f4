package main

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/types"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// printers gives, for each function that prints JSON, the argument that it prints.
var printers = map[string]int{"report": 1, "printJSON": 0, "writeJSON": 1}

// printedJSON lists what each top-level command hands to a printer, in any code that
// its constructor leads to. A public Go type is only named, since go.txt has its
// fields with their JSON names.
func (m compiledModule) printedJSON(t *testing.T) surface {
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
		Uses: map[*ast.Ident]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
	}
	var files []*ast.File
	for _, name := range m.sources {
		file, err := parser.ParseFile(m.files, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	main, err := (&types.Config{Importer: m.importer}).Check(modulePath+"cmd/memo", m.files, files, info)
	if err != nil {
		t.Fatal(err)
	}
	bodies := map[types.Object]*ast.FuncDecl{}
	for _, file := range files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok {
				bodies[info.Defs[function.Name]] = function
			}
		}
	}
	g := m.promised() // whose types are listed by name alone
	g.surface = surface{}
	for _, command := range commands() {
		if command.Hidden {
			continue
		}
		constructor := main.Scope().Lookup(constructorName(command.Name))
		if constructor == nil {
			t.Fatalf("name the function that makes `memo %s` %s", command.Name, constructorName(command.Name))
		}
		w := outputWalk{goSurface: g, info: info, bodies: bodies, seen: map[types.Object]bool{}, arguments: map[types.Object][]types.Type{}}
		// The list of commands, which completion reads, would lead to all of them.
		w.seen[main.Scope().Lookup("commands")] = true
		w.visit(constructor)
		w.addPrinted("memo " + command.Name + " ")
	}
	// These three are not spelled out where they are printed.
	meter, err := m.importer.Import(modulePath + "harness/internal/meter")
	if err != nil {
		t.Fatal(err)
	}
	g.addValue("memo stats ", meter.Scope().Lookup("Stats").Type(), nil)
	g.addValue("memo note --jsonl reads ", main.Scope().Lookup("noteLine").Type(), nil)
	g.addGraphRows(t)
	return g.surface
}

func (s surface) addGraphRows(t *testing.T) {
	repo := uploaderRepo(t)
	repo.Write("src/main.ts", "import { upload } from './upload';\nexport function main() { upload('a'); }\n")
	ann := newPerson(t, repo.Dir)
	ann.run("init")
	for line := range strings.Lines(ann.run("graph", "export")) {
		var row object
		ann.must(json.Unmarshal([]byte(line), &row))
		for name, value := range row {
			s.add("memo graph export %s.%s %T", row["type"], name, value)
		}
	}
}

func constructorName(command string) string {
	return regexp.MustCompile(`-.`).ReplaceAllStringFunc(command, func(s string) string { return strings.ToUpper(s[1:]) }) + "Command"
}

type outputWalk struct {
	goSurface
	info      *types.Info
	bodies    map[types.Object]*ast.FuncDecl
	seen      map[types.Object]bool
	arguments map[types.Object][]types.Type // what each generic function or type was given first
	printed   []printedValue
}

type printedValue struct {
	value ast.Expr
	in    *types.Func
}

func (w *outputWalk) visit(object types.Object) {
	function, ok := object.(*types.Func)
	if !ok {
		return
	}
	function = function.Origin()
	if _, isPrinter := printers[function.Name()]; isPrinter && function.Signature().Recv() == nil || w.seen[function] || w.bodies[function] == nil {
		return
	}
	w.seen[function] = true
	for node := range ast.Preorder(w.bodies[function]) {
		switch node := node.(type) {
		case *ast.Ident:
			w.visit(w.info.Uses[node])
			if instance, ok := w.info.Instances[node]; ok {
				w.arguments[w.info.Uses[node]] = append(w.arguments[w.info.Uses[node]], instance.TypeArgs.At(0))
			}
		case *ast.CallExpr:
			if i, ok := printers[types.ExprString(node.Fun)]; ok {
				w.printed = append(w.printed, printedValue{node.Args[i], function})
			}
		}
	}
}

func (w *outputWalk) addPrinted(command string) {
	for _, p := range w.printed {
		var generic types.Object = p.in
		if receiver := p.in.Signature().Recv(); receiver != nil {
			generic = pointee(receiver.Type()).(*types.Named).Obj()
		}
		literal, isLiteral := p.value.(*ast.CompositeLit)
		if values, isMap := w.info.TypeOf(p.value).(*types.Map); isMap && isLiteral {
			for _, entry := range literal.Elts {
				w.addValue(command+"."+strings.Trim(types.ExprString(entry.(*ast.KeyValueExpr).Key), `"`), values.Elem(), nil)
			}
		} else {
			w.addValue(command, w.info.TypeOf(p.value), w.arguments[generic])
		}
	}
}

func (g goSurface) addValue(path string, t types.Type, arguments []types.Type) {
	if t = pointee(t); t.String() == "fmt.Stringer" {
		return // says nothing of the JSON
	}
	if named, ok := t.(*types.Named); ok && (!isOurs(named.Obj()) || g.visited[named.Obj()]) {
		g.add("%s %s", strings.TrimSpace(path), g.nameOf(named.Obj()))
		return
	}
	if _, ok := t.(*types.TypeParam); ok {
		for _, argument := range arguments {
			g.addValue(path, argument, nil)
		}
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Slice:
		g.addValue(path+"[]", t.Elem(), arguments)
	case *types.Map:
		g.addValue(path+".*", t.Elem(), arguments)
	case *types.Struct:
		for i := range t.NumFields() {
			name, _, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ",")
			if field := t.Field(i); field.Embedded() && name == "" {
				g.addValue(path, field.Type(), arguments)
			} else if field.Exported() && name != "-" {
				g.addValue(path+"."+cmp.Or(name, field.Name()), field.Type(), arguments)
			}
		}
	default:
		g.add("%s %s", strings.TrimSpace(path), t)
	}
}
