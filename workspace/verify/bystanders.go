package verify

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
)

// fewFiles is how many files cost too little to be worth sifting.
const fewFiles = 8

// withoutBystanders drops the files that a barrel had searched in vain. One of them can
// take over a name only if the file that has it now changes too.
func (r *region) withoutBystanders(read, missing []string) (_, _ []string) {
	kept, wanted := r.onTheWay(read), map[string]bool{}
	for _, file := range read {
		wanted[moduleOf(file)] = wanted[moduleOf(file)] || kept[file]
	}
	read = keep(read, func(file string) bool { return kept[file] })
	return read, keep(missing, func(file string) bool {
		folder, _ := path.Split(file)
		isWanted, wasRead := wanted[moduleOf(file)]
		return (isWanted || !wasRead) && slices.ContainsFunc(read, func(other string) bool { return strings.HasPrefix(other, folder) })
	})
}

// moduleOf is the same for net.ts, net.d.ts and net/index.ts, of which an import takes one.
func moduleOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d"), "/index")
}

// onTheWay picks the files that hold one of the region's uses, or may pass it on.
func (r *region) onTheWay(files []string) map[string]bool {
	graph, kept := r.tree.Graph(), map[string]bool{r.Ref.Path: true}
	var names, classes, barrels []string
	for _, u := range r.uses {
		kept[u.ref.Path] = true
		owner, _, isMember := strings.Cut(u.ref.Name, ".")
		if u.ref.Path == r.Ref.Path || isMethodName(u.written) {
			continue
		}
		if addNew(&names, strings.Split(cmp.Or(owner, u.written), ".")...); isMember {
			addNew(&classes, owner) // any file that names one may give a value its type
		}
	}
	// A class between the value's and the member's may come to override it.
	for _, heir := range heirsOf(graph, classes, files) {
		kept[heir.Path] = true
		addNew(&names, heir.Name)
	}
	for _, file := range keep(files, func(file string) bool { return !kept[file] }) {
		content, _ := r.tree.Read(file)
		count := func(text string) int { return bytes.Count(content, []byte(text)) }
		has := func(words ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return count(word) > 0 && HasTerm(content, word) })
		}
		stars, isBare := count("* from"), len(graph.Symbols(file)) == 0
		exportsNames := has("export {", "export{", "export type {")
		switch {
		case strings.HasPrefix(path.Ext(file), ".py"):
			kept[file] = isBare || has("import *") || has(names...)
		case goPackage(file) != "" || codegraph.ScopedFamily(file) != "" || has("export * as", "require(") || has(classes...),
			stars > count(`* from '.`)+count(`* from ".`), // a star from a package
			(exportsNames || has("export default", "export =", "export import", "exports")) && has(names...):
			kept[file] = true
		case stars > 0 || isBare && exportsNames:
			barrels = append(barrels, file)
		default:
			kept[file] = isBare
		}
	}
	// A barrel is on the way if it leads to a file that is.
	for grew := true; grew; {
		grew = false
		for _, barrel := range barrels {
			if !kept[barrel] && slices.ContainsFunc(graph.Imports(barrel), func(file string) bool { return kept[file] }) {
				kept[barrel], grew = true, true
			}
		}
	}
	return kept
}

// heirsOf lists the types in the files that descend from one of the classes.
func heirsOf(graph *codegraph.Graph, classes, files []string) (heirs []codegraph.Ref) {
	var types []codegraph.Symbol
	for _, file := range files {
		types = append(types, keep(graph.Symbols(file), func(s codegraph.Symbol) bool { return s.Kind == "class" || s.Kind == "interface" })...)
	}
	bases := slices.Clone(classes)
	for i := 0; i < len(bases); i++ {
		for _, s := range types {
			if s.Name != bases[i] && strings.Contains(s.Signature, bases[i]) && HasTerm([]byte(s.Signature), bases[i]) {
				heirs = append(heirs, s.Ref)
				addNew(&bases, s.Name)
			}
		}
	}
	return heirs
}
