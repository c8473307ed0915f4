package scoped

import (
	"path"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// A generic type's name ends in its arity.
const (
	csharpCollections = "[] IEnumerable`1 ICollection`1 IReadOnlyCollection`1 IList`1 IReadOnlyList`1 List`1 HashSet`1 ISet`1 Queue`1 Stack`1 " +
		"ImmutableArray`1 ImmutableList`1 Span`1 ReadOnlySpan`1 IQueryable`1 IAsyncEnumerable`1"
	csharpMaps = "Dictionary`2 IDictionary`2 IReadOnlyDictionary`2 ConcurrentDictionary`2"
)

var csharp = rules{
	family: "csharp", extensions: ".cs",
	implicitSelf: true, outerNamespaces: true, reopened: true, extensionsLast: true,
	unit: projectOf, preludes: globalUsings,

	reflection: "Invoke InvokeMember DynamicInvoke CreateInstance CreateDelegate GetMethod GetMethods GetValue SetValue Compile",
	implicit: "ToString Equals GetHashCode Dispose DisposeAsync GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync GetAwaiter " +
		"GetResult Deconstruct Add this",
	library: []method{
		{csharpCollections, "[] Peek Pop Dequeue ElementAt", "0", ""},
		{csharpCollections, "First FirstOrDefault Last LastOrDefault Single SingleOrDefault Find", "0", "(0)"},
		{csharpCollections, "Where OrderBy OrderByDescending ThenBy Distinct Skip Take Concat ToList ToArray", "IEnumerable`1<0>", "(0)"},
		{csharpCollections, "Select", "IEnumerable`1<result>", "(0)"},
		{csharpCollections, "ForEach Any All Count Sum SelectMany GroupBy ToDictionary", "", "(0)"},
		{csharpMaps, "[] GetValueOrDefault GetOrAdd", "1", ""},
		{"Task`1 ValueTask`1", "[]", "0", ""},
		{"Task`1 ValueTask`1", "ConfigureAwait", "self", ""},
	},
}

// projectFiles returns the project files and their shared settings, by folder.
func projectFiles(x *index) map[string][]string {
	return x.extras.Get("projects", func(string) any {
		var byFolder map[string][]string
		for _, p := range x.project.Paths() {
			if isProject(p) || path.Base(p) == "Directory.Build.props" {
				addTo(&byFolder, path.Dir(p), p)
			}
		}
		return byFolder
	}).(map[string][]string)
}

func isProject(p string) bool { return strings.HasSuffix(p, ".csproj") }

// projectOf returns the nearest folder with a project file, or else the root.
func projectOf(l *linker, f *file) string { return projectFolder(l.index(), f.path) }

func projectFolder(x *index, p string) string {
	projects, folder := projectFiles(x), path.Dir(p)
	for ; folder != "." && folder != "/"; folder = path.Dir(folder) {
		for _, p := range projects[folder] {
			if isProject(p) {
				return folder
			}
		}
	}
	return folder
}

// globalUsings returns those of a project's sources, and of the settings at and above it.
func globalUsings(l *linker, f *file) []*scope {
	x, project := l.index(), projectOf(l, f)
	preludes := x.extras.Get("usings of "+project, func(string) any {
		var found []*scope
		add := func(p string) {
			if other := x.file(p); other != nil {
				found = append(found, other.root.namespaces[facts.Prelude]...)
			}
		}
		for _, p := range x.layout().paths {
			if (project == "." || strings.HasPrefix(p, project+"/")) && projectFolder(x, p) == project {
				add(p)
			}
		}
		for folder, last := project, ""; folder != last; folder, last = path.Dir(folder), folder {
			for _, p := range projectFiles(x)[folder] {
				if folder == project || !isProject(p) {
					add(p)
				}
			}
		}
		return found
	}).([]*scope)
	for _, s := range preludes {
		l.project.Facts(s.file.path) // an answer rests on it
	}
	return preludes
}
