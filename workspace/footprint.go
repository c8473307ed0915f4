package workspace

import (
	"iter"
	"path"
	"strings"
	"unicode"
)

// MaxFootprintList is the most bytes of each of a footprint's lists.
const MaxFootprintList = 12 << 10

// Footprint is what cited code rests on. It holds only names and hashes. Its lists
// are strings, because most reads never look inside them.
type Footprint struct {
	Version int    `json:"v"`
	Dirty   bool   `json:"dirty,omitempty"`  // one of Files differed from the pin's commit
	Shape   string `json:"shape,omitempty"`  // a hash of a symbol that ignores how its names are spelled
	Lines   string `json:"lines,omitempty"`  // a hash for each of a quote's lines
	Places  string `json:"places,omitempty"` // of a quote or lines that stand in several: how many, and where
	Terms   string `json:"terms,omitempty"`  // a hash for each term of the text that the code had
	Uses    string `json:"uses,omitempty"`   // a line for each thing that the code refers to

	// Files are the other files that decide all this, by being there or not. While
	// FilesHash holds, nothing need be parsed. It is empty if some did not fit,
	// or one holds a secret that the code uses.
	Files     FileList `json:"files,omitempty"`
	FilesHash string   `json:"files_hash,omitempty"`
}

func (f Footprint) isValid() bool {
	for _, list := range [...]string{f.Shape, f.Lines, f.Places, f.Terms, f.Uses, string(f.Files), f.FilesHash} {
		if len(list) > MaxFootprintList || strings.ContainsFunc(list, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			return false
		}
	}
	return true
}

// FileList has a line for each folder: its path, then its files, all parted by tabs.
// A file that differs from the last only in its extension is a slash and that extension.
type FileList string

// ListFiles leaves out the paths that have control characters.
func ListFiles(paths []string) FileList {
	var lines []string
	lineOf, last := map[string]int{}, map[string]string{}
	for _, file := range paths {
		if strings.ContainsFunc(file, unicode.IsControl) {
			continue
		}
		folder, name := path.Split(file)
		if _, listed := lineOf[folder]; !listed {
			lineOf[folder], lines = len(lines), append(lines, folder)
		}
		spelling := name
		if ext := path.Ext(name); ext != "" && last[folder] != "" && stem(name) == stem(last[folder]) {
			spelling = "/" + ext[1:]
		}
		lines[lineOf[folder]] += "\t" + spelling
		last[folder] = name
	}
	return FileList(strings.Join(lines, "\n"))
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Paths yields the files.
func (l FileList) Paths() iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(string(l), "\n") {
			folder, names, _ := strings.Cut(line, "\t")
			last := ""
			for name := range strings.SplitSeq(names, "\t") {
				if ext, isShort := strings.CutPrefix(name, "/"); isShort {
					name = stem(last) + "." + ext
				}
				if last = name; name != "" && !yield(folder+name) {
					return
				}
			}
		}
	}
}
