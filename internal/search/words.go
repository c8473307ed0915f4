package search

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/internal/terms"
)

// folderWeight is what a folder's name counts for beside its file's.
const folderWeight = 0.35

// Words returns the terms that a query is matched by. A path's extension, and
// names such as src, are left out unless the query also has them as words: in a
// small workspace they are rare enough to pass for a match.
func Words(query string) []terms.Weighted {
	words := terms.Weigh(query)
	limits, rest := pathPieces(query)
	for _, term := range terms.Query(rest) {
		delete(limits, term)
	}
	for i, word := range words {
		if limit, ok := limits[word.Term]; ok {
			words[i].Weight = min(word.Weight, limit)
		}
	}
	if words = slices.DeleteFunc(words, func(word terms.Weighted) bool { return word.Weight == 0 }); len(words) == 0 {
		return terms.Weigh(query) // it asks for just such a piece
	}
	return words
}

// pathPieces returns the most that each slight piece of the query's paths may
// weigh, and the query without those pieces.
func pathPieces(query string) (limits map[string]float64, rest string) {
	limits = map[string]float64{}
	limit := func(piece string, weight float64) {
		for _, term := range terms.Query(piece) {
			limits[term] = max(limits[term], weight)
		}
	}
	var kept []string
	for _, field := range strings.FieldsFunc(strings.ReplaceAll(query, `\`, "/"), endsAPath) {
		field = strings.TrimRight(field, ".")
		folder, name := path.Split(field)
		folders, extension := strings.Split(folder, "/"), path.Ext(name)
		if !isExtension(extension) && !slices.ContainsFunc(folders, isCommonplace) {
			kept = append(kept, field)
			continue
		}
		limit(extension, 0)
		for _, folder := range folders {
			if isCommonplace(folder) {
				limit(folder, 0)
			} else {
				limit(folder, folderWeight)
			}
		}
		for part := range strings.SplitSeq(strings.TrimSuffix(name, extension), ".") {
			if isCommonplace(part) {
				limit(part, 0)
			} else {
				kept = append(kept, part)
			}
		}
	}
	return limits, strings.Join(kept, " ")
}

func endsAPath(r rune) bool {
	return r > unicode.MaxLatin1 || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./-", r)
}

// isCommonplace holds for the names that repos of any subject give to folders and files.
func isCommonplace(name string) bool {
	switch strings.ToLower(name) {
	case "src", "source", "lib", "libs", "app", "apps", "pkg", "packages", "internal", "cmd", "dist",
		"test", "tests", "__tests__", "spec", "index", "main", "__init__", "d":
		return true
	}
	return false
}

func isExtension(extension string) bool {
	switch strings.ToLower(extension) {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".go", ".py", ".pyi", ".rs", ".rb", ".java", ".kt", ".c", ".h", ".cpp", ".cs",
		".cc", ".hpp", ".kts", ".php", ".swift",
		".sh", ".sql", ".css", ".html", ".vue", ".md", ".txt", ".json", ".yml", ".yaml", ".toml":
		return true
	}
	return false
}
