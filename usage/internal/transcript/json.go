package transcript

import (
	"bytes"
	"encoding/json"
	"strconv"
	"time"
)

// Most of a row is prose and tool output, of which nothing is wanted. The
// functions here step over it many times faster than encoding/json decodes it,
// which is what lets a status line read megabytes.

// members calls visit with each key and raw value of a JSON object, and reports
// whether data is one whole object. It checks nesting and quoting only.
func members(data []byte, visit func(key, value []byte)) bool {
	rest, ok := after(data, '{')
	if !ok {
		return false
	}
	for first := true; ; first = false {
		if end, closed := after(rest, '}'); closed {
			return len(end) == 0
		}
		if !first {
			if rest, ok = after(rest, ','); !ok {
				return false
			}
		}
		n := stringLen(rest)
		if n == 0 {
			return false
		}
		key := rest[1 : n-1]
		if rest, ok = after(rest[n:], ':'); !ok {
			return false
		}
		if n = valueLen(rest); n == 0 {
			return false
		}
		visit(key, rest[:n])
		rest = rest[n:]
	}
}

// elements returns the raw values in a JSON array.
func elements(data []byte) (values [][]byte) {
	for rest, ok := after(data, '['); ok; rest, ok = after(rest, ',') {
		n := valueLen(rest)
		if n == 0 {
			break
		}
		values, rest = append(values, rest[:n]), rest[n:]
	}
	return values
}

// after steps over mark and the white space around it.
func after(data []byte, mark byte) (rest []byte, found bool) {
	data = trimSpace(data)
	if len(data) == 0 || data[0] != mark {
		return nil, false
	}
	return trimSpace(data[1:]), true
}

func trimSpace(data []byte) []byte {
	for len(data) > 0 && data[0] <= ' ' {
		data = data[1:]
	}
	return data
}

// stringLen is the length of the string that data starts with, quotes
// included, or 0 if there is none.
func stringLen(data []byte) int {
	if len(data) == 0 || data[0] != '"' {
		return 0
	}
	for end := 1; ; end++ {
		next := bytes.IndexByte(data[end:], '"')
		if next < 0 {
			return 0
		}
		end += next
		escapes := 0
		for data[end-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return end + 1
		}
	}
}

// valueLen is the length of the value that data starts with, or 0 if it is cut
// short.
func valueLen(data []byte) int {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			n := stringLen(data[i:])
			if n == 0 || depth == 0 {
				return n
			}
			i += n - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return i
			}
			if depth--; depth == 0 {
				return i + 1
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		}
	}
	return 0
}

// pick returns the raw values of an object's keys, nil for each that is absent,
// and all nil unless the object is whole.
func pick(object []byte, keys ...string) (values [10][]byte) {
	whole := members(object, func(key, value []byte) {
		for i, want := range keys {
			if string(key) == want {
				values[i] = value
			}
		}
	})
	if !whole {
		clear(values[:])
	}
	return values
}

// text decodes a string; any other value is "".
func text(value []byte) string {
	if len(value) < 2 || value[0] != '"' {
		return ""
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return string(value[1 : len(value)-1])
	}
	var s string
	_ = json.Unmarshal(value, &s) // a bad escape leaves ""
	return s
}

// number decodes one. What no count or cost can be is 0, so that sums cannot
// overflow.
func number(value []byte) float64 {
	if len(value) == 0 {
		return 0
	}
	n, err := strconv.ParseFloat(string(value), 64)
	if err == nil && n >= 0 && n < 1e14 {
		return n
	}
	return 0
}

func count(value []byte) int64 { return int64(number(value)) }

// millis decodes a timestamp; any other value is 0.
func millis(value []byte) int64 {
	t, err := time.Parse(time.RFC3339, text(value))
	if err != nil {
		return 0
	}
	return t.UnixMilli()
}
