package main

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
)

// rows are what an oracle prints: a kind, a tab, and a row of a [graphscore.Set].
type rows struct{ strings.Builder }

func (r *rows) add(kind, row string) { r.WriteString(kind + "\t" + row + "\n") }

func (r repo) run(program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = r.dir(), append(cmd.Environ(), "RUSTC_BOOTSTRAP=1") // rustc's dumps are unstable options
	return must.Get(process.Output(cmd))
}

func compiledOracles() string {
	return setup.Cached("languages/oracles", func(dir string) { setup.Tool("bench/languages/oracles/build", dir) })
}

func onJVM(class string) func(repo, []string) string {
	return func(r repo, files []string) string {
		// javac would take the files for a module, and want all its dependencies.
		files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return filepath.Base(file) == "module-info.java" })
		dir := compiledOracles()
		return r.run("java", append([]string{"-cp", dir + ":" + filepath.Join(dir, "ktlint.jar"), class}, files...)...)
	}
}

func roslyn(r repo, files []string) string {
	return r.run("dotnet", append([]string{filepath.Join(compiledOracles(), "CSharpOracle.dll")}, files...)...)
}

type tag struct {
	Name, Path, Language, Kind, Scope, ScopeKind, Extras, Signature, Typeref string
	Line, End                                                                int
}

// annotations are Clang's for thread safety, which ctags would take for the names that they follow.
const annotations = "GUARDED_BY+,PT_GUARDED_BY+,LOCKS_EXCLUDED+,EXCLUSIVE_LOCKS_REQUIRED+,EXCLUSIVE_LOCK_FUNCTION+,UNLOCK_FUNCTION+,ASSERT_EXCLUSIVE_LOCK+"

// isLocal reports whether a tag of C or C++ lies in one of a file's functions.
func (t tag) isLocal(functions []tag) bool {
	return t.Language != "PHP" && t.Kind != "macro" && slices.ContainsFunc(functions, func(f tag) bool { return f.Line < t.Line && t.Line < f.End })
}

// name gives the function that `TEST(Cart, Tax) {` heads the name Cart.Tax, where ctags has TEST.
func (t tag) name() string {
	isMacro := t.Kind == "function" && t.Language != "PHP" && t.Typeref == "" && t.Name == strings.ToUpper(t.Name) && !strings.HasSuffix(t.Scope, t.Name)
	if arguments := strings.Trim(t.Signature, "()"); isMacro && arguments != "" && !strings.ContainsAny(arguments, ` "`) {
		return strings.ReplaceAll(arguments, ",", ".")
	}
	return strings.ReplaceAll(t.Name, " ", "")
}

// ctags serves C and C++, whose compilers see only one side of each #if, and PHP, which
// does not show its syntax tree.
func ctags(r repo, files []string) string {
	options := strings.Fields("--options=NONE --quiet --output-format=json --fields=+ESlne --kinds-C=+px --kinds-C++=+px -f - -I " + annotations)
	tags := must.Lines[tag](r.run("ctags", append(options, files...)...))
	namespaces, functions := map[string]bool{}, map[string][]tag{}
	for _, t := range tags {
		namespaces[t.Name] = namespaces[t.Name] || t.Kind == "namespace"
		if t.Kind == "function" {
			functions[t.Path] = append(functions[t.Path], t)
		}
	}
	var out rows
	for _, t := range tags {
		if t.Kind == "namespace" || t.Kind == "alias" || t.ScopeKind == "function" || t.isLocal(functions[t.Path]) || strings.Contains(t.Extras, "anonymous") {
			continue
		}
		t.Name = t.name()
		scope := slices.DeleteFunc(strings.Split(t.Scope, "::"), func(part string) bool { return part == "" || namespaces[part] })
		for i := range scope {
			scope[i] = scope[i][strings.LastIndex(scope[i], `\`)+1:]
		}
		switch {
		case t.Kind == "enumerator", strings.Contains(t.Scope, "__anon"): // ctags cannot tell what they are members of
			out.add("member", t.Path+"#"+t.Name)
		case t.Kind == "prototype", t.Kind == "externvar", t.Kind == "macro" && strings.HasSuffix(strings.TrimRight(t.Name, "_"), "_H"):
			out.add("optional", t.Path+"#"+strings.Join(append(scope, t.Name), "."))
		default:
			out.add("symbol", t.Path+"#"+strings.Join(append(scope, t.Name), "."))
		}
	}
	return out.String()
}
