package extract

import (
	"errors"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// maxBrackets bounds the nesting that the TOML parser, which recurses, can meet.
const maxBrackets = 10000

// TOML reads a manifest.
func TOML(text string) (table map[string]any, err error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return nil, syntax.ErrTooDeep
	}
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		// The parser's own message may quote the file, which stays on this machine.
		invalid, _ := errors.AsType[toml.ParseError](err)
		before := text[:min(max(invalid.Position.Start, 0), len(text))] // its Line is one too far at a line's end
		return nil, fmt.Errorf("invalid TOML at line %d", 1+strings.Count(before, "\n"))
	}
	return table, nil
}

// StringsAt follows keys through tables, and through every item of a list.
func StringsAt(value any, keys ...string) (found []string) {
	switch v := value.(type) {
	case string:
		if len(keys) == 0 {
			return []string{v}
		}
	case map[string]any:
		if len(keys) > 0 {
			return StringsAt(v[keys[0]], keys[1:]...)
		}
	case []any:
		for _, item := range v {
			found = append(found, StringsAt(item, keys...)...)
		}
	case []map[string]any:
		for _, item := range v {
			found = append(found, StringsAt(item, keys...)...)
		}
	}
	return found
}
