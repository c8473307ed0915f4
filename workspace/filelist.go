package workspace

import (
	"bytes"
	"iter"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// FileList is a walk over some paths, in words that are parted by spaces:
//
//	src/   enters a folder
//	..     leaves it
//	a.ts   is a file in it, with %20 for a space and %25 for a percent sign
//	/.tsx  is the last file with another ending
//	/3     repeats a word that was spelled out, counting those from 0
type FileList string

// ListFiles leaves out the paths that have control characters.
func ListFiles(paths []string) FileList {
	var words, open []string
	numbers := map[string]int{}
	spell := func(word string) {
		if n, known := numbers[word]; known {
			word = "/" + strconv.Itoa(n)
		} else {
			numbers[word] = len(numbers)
		}
		words = append(words, word)
	}
	escaper, last := strings.NewReplacer("%", "%25", " ", "%20"), ""
	for _, file := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if strings.ContainsFunc(file, unicode.IsControl) {
			continue
		}
		file = escaper.Replace(file)
		parts := strings.SplitAfter(file, "/")
		folders, name := parts[:len(parts)-1], parts[len(parts)-1]
		for len(open) > len(folders) || !slices.Equal(open, folders[:len(open)]) {
			words, open = append(words, ".."), open[:len(open)-1]
		}
		for _, folder := range folders[len(open):] {
			spell(folder)
		}
		stem, ending, hasEnding := strings.Cut(name, ".")
		if lastFolder, lastName := path.Split(last); hasEnding && lastFolder+name == file && strings.HasPrefix(lastName, stem+".") {
			words = append(words, "/."+ending)
		} else {
			spell(name)
		}
		open, last = folders, file
	}
	return FileList(strings.Join(words, " "))
}

// Paths yields the files, in order.
func (l FileList) Paths() iter.Seq[string] {
	return func(yield func(string) bool) {
		l.Walk(func(file []byte) bool { return yield(string(file)) })
	}
}

// Walk is Paths without the garbage: each path lasts until visit returns.
func (l FileList) Walk(visit func(file []byte) bool) {
	file, spelled := make([]byte, 0, 128), make([]string, 0, 64)
	for word := range strings.SplitSeq(string(l), " ") {
		folder := bytes.LastIndexByte(file, '/') + 1
		switch {
		case word == "":
			continue
		case word == "..":
			file = file[:bytes.LastIndexByte(file[:max(folder-1, 0)], '/')+1]
			continue
		case strings.HasPrefix(word, "/."):
			stem, _, _ := bytes.Cut(file[folder:], []byte("."))
			file, word = file[:folder+len(stem)], word[1:]
		case word[0] == '/':
			n, err := strconv.Atoi(word[1:])
			if err != nil || n < 0 || n >= len(spelled) {
				return
			}
			file, word = file[:folder], spelled[n]
		default:
			file, spelled = file[:folder], append(spelled, word)
		}
		if strings.Contains(word, "%") {
			word, _ = url.PathUnescape(word)
		}
		if file = append(file, word...); !strings.HasSuffix(word, "/") && !visit(file) {
			return
		}
	}
}
