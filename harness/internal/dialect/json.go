package dialect

import (
	"cmp"
	"hash/fnv"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/memo/memo/usage"
)

// An object is the members of a JSON object. Most of a row is prose or tool output,
// and each gjson lookup would step over that again, so a row is split once.
type object []member

type member struct {
	key   string
	value gjson.Result
}

// parseObject returns nil unless text is a whole object, so a torn row counts for
// nothing. gjson.Valid would cost a second pass, and overflows on deep nesting.
func parseObject(text string) object {
	return appendMembers(make(object, 0, 20), text) // inlined, so most objects stay on the stack
}

func appendMembers(members object, text string) object {
	if !gjson.Parse(text).IsObject() {
		return nil
	}
	end := strings.IndexByte(text, '{') + 1
	for key, value := range gjson.Parse(text).ForEach {
		members = append(members, member{key.Str, value})
		end = value.Index + len(value.Raw)
	}
	if strings.TrimSpace(text[end:]) != "}" {
		return nil
	}
	return members
}

// borrow returns a line as a string without a copy, which would slow
// every status line. The line's buffer is reused, so keep nothing of it but by [text].
func borrow(line []byte) string { return unsafe.String(unsafe.SliceData(line), len(line)) }

func (o object) get(key string) gjson.Result {
	for i := range o {
		if o[i].key == key {
			return o[i].value
		}
	}
	return gjson.Result{}
}

// first returns the first of the members that has a value, for a field with several spellings.
func (o object) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if value := o.get(key); value.Type != gjson.Null && value.Raw != `""` {
			return value
		}
	}
	return gjson.Result{}
}

// parseArguments reads an object that may have been encoded once more, as a string.
func parseArguments(value gjson.Result) object { return parseObject(cmp.Or(value.Str, value.Raw)) }

// text copies a string out of its row.
func text(value gjson.Result) string { return strings.Clone(value.Str) }

// number is 0 for what no count or cost can be, so that sums cannot overflow.
func number(value gjson.Result) float64 {
	if value.Num >= 0 && value.Num < 1e14 {
		return value.Num
	}
	return 0
}

func count(value gjson.Result) int64 { return int64(number(value)) }

// millis is 0 for a value that is not a time.
func millis(value gjson.Result) int64 {
	if t := value.Time(); !t.IsZero() {
		return t.UnixMilli()
	}
	return 0
}

// hash makes the ids that ledgers store, so its result must never change.
func hash(parts ...string) string {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return strconv.FormatUint(h.Sum64(), 36)
}

// tokens reads the four counts by their keys.
func tokens(counts object, input, output, cacheRead, cacheWrite string) usage.Tokens {
	return usage.Tokens{
		Input: count(counts.get(input)), Output: count(counts.get(output)),
		CacheRead: count(counts.get(cacheRead)), CacheWrite: count(counts.get(cacheWrite)),
	}
}

// withoutCache is for a harness that counts the cache as input.
func withoutCache(used usage.Tokens) usage.Tokens {
	used.Input = max(0, used.Input-used.CacheRead-used.CacheWrite)
	return used
}
