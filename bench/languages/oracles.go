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

type tag struct{ Name, Path, Kind, Scope, ScopeKind, Extras string }

// ctags serves C and C++, whose compilers see only one side of each #if, and PHP, which
// does not show its syntax tree.
func ctags(r repo, files []string) string {
	options := strings.Fields("--options=NONE --quiet --output-format=json --fields=+E --kinds-C=+px --kinds-C++=+px -f -")
	tags := must.Lines[tag](r.run("ctags", append(options, files...)...))
	namespaces := map[string]bool{}
	for _, t := range tags {
		namespaces[t.Name] = namespaces[t.Name] || t.Kind == "namespace"
	}
	var out rows
	for _, t := range tags {
		if t.Kind == "namespace" || t.Kind == "alias" || t.ScopeKind == "function" || strings.Contains(t.Extras, "anonymous") {
			continue
		}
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
