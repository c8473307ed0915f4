package csharp

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

func manifest(name string) (extract.Language, bool) {
	isProject := strings.HasSuffix(name, ".csproj") || name == "Directory.Build.props"
	return extract.Language{Name: "msbuild", Version: 1, Extract: extractProject}, isProject
}

// extractProject describes the Using items as the global usings that MSBuild makes of them.
func extractProject(text string) (*facts.File, error) {
	var project struct {
		Usings []struct {
			Include string `xml:",attr"`
			Alias   string `xml:",attr"`
		} `xml:"ItemGroup>Using"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(&project); err != nil {
		return nil, err
	}
	b := facts.NewBuilder(family)
	var imports []facts.ID
	for _, using := range project.Usings {
		for name := range strings.SplitSeq(using.Include, ";") {
			path := facts.Spec{Op: facts.Global}
			for word := range strings.SplitSeq(strings.TrimSpace(name), ".") {
				path.Name, path.N = word, facts.TypeSpace
				path = facts.Spec{Op: facts.Member, A: b.Add(path)}
			}
			imports = append(imports, b.Add(facts.Spec{Op: facts.Alias, Name: cmp.Or(using.Alias, facts.Glob), A: path.A}))
		}
	}
	prelude := b.Add(facts.Spec{Op: facts.Shape, Name: facts.Prelude, List: imports})
	b.Root = b.Add(facts.Spec{Op: facts.Shape, List: []facts.ID{prelude}})
	return b.File, nil
}
