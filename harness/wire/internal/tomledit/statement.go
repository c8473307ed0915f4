package tomledit

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// A statement is a header, a key with all the lines of its value, a comment or a
// blank line.
type statement struct {
	text   string
	path   []string // of the table or key, from the top; nil for the others
	header bool
}

func (s statement) blank() bool { return strings.TrimSpace(s.text) == "" }

func (s statement) under(path ...string) bool {
	return len(s.path) >= len(path) && slices.Equal(s.path[:len(path)], path)
}

// statements splits valid TOML. A statement ends at the first line after which
// it parses, so no string or array is cut.
func statements(src string) (all []statement) {
	var table []string
	start, end := 0, 0
	for line := range strings.Lines(src) {
		end += len(line)
		s := statement{text: src[start:end]}
		meta, err := toml.Decode(s.text, &map[string]any{})
		if err != nil && end < len(src) {
			continue
		}
		if keys := meta.Keys(); len(keys) > 0 {
			key := slices.MinFunc(keys, func(a, b toml.Key) int { return len(a) - len(b) })
			if s.header = strings.HasPrefix(strings.TrimSpace(s.text), "["); s.header {
				table, key = key, nil
			}
			s.path = slices.Concat(table, []string(key))
		}
		all, start = append(all, s), end
	}
	return all
}
