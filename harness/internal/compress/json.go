package compress

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	largeJSON    = 8 << 10
	keptElements = 5
	keptRunes    = 300
	maxDepth     = 20
)

// shortenJSON cuts the long arrays and strings of output that is one large JSON
// value. Keys keep their order, and numbers their spelling.
func shortenJSON(output string) (string, bool) {
	text := strings.TrimSpace(output)
	if len(text) < largeJSON || text[0] != '{' && text[0] != '[' || !utf8.ValidString(text) {
		return "", false
	}
	var compact, out bytes.Buffer
	if json.Compact(&compact, []byte(text)) != nil {
		return "", false
	}
	writeJSON(&out, compact.Bytes(), 0)
	return out.String() + "\n", true
}

// writeJSON takes valid, compact JSON.
func writeJSON(out *bytes.Buffer, value json.RawMessage, depth int) {
	switch {
	case len(value) <= keptRunes || depth > maxDepth:
		out.Write(value)
	case value[0] == '[':
		writeArray(out, value, depth)
	case value[0] == '{':
		writeObject(out, value, depth)
	case value[0] == '"' && !Alarming(string(value)):
		var text string
		_ = json.Unmarshal(value, &text)
		if runes := []rune(text); len(runes) > keptRunes {
			value, _ = json.Marshal(fmt.Sprintf("%s… %d more characters", string(runes[:keptRunes]), len(runes)-keptRunes))
		}
		out.Write(value)
	default:
		out.Write(value)
	}
}

func writeArray(out *bytes.Buffer, value json.RawMessage, depth int) {
	var elements []json.RawMessage
	_ = json.Unmarshal(value, &elements)
	left, separator := 0, "["
	for i, element := range elements {
		if i >= keptElements && !alarmingValue(element) {
			left++
			continue
		}
		out.WriteString(separator)
		writeJSON(out, element, depth+1)
		separator = ","
	}
	if left > 0 {
		fmt.Fprintf(out, `,"… %d more"`, left)
	}
	out.WriteByte(']')
}

func writeObject(out *bytes.Buffer, value json.RawMessage, depth int) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	_, _ = decoder.Token()
	for from := int64(0); decoder.More(); from = decoder.InputOffset() {
		var member json.RawMessage
		_, _ = decoder.Token()
		out.Write(value[from:decoder.InputOffset()]) // the key, and the { or , before it
		out.WriteByte(':')
		_ = decoder.Decode(&member)
		writeJSON(out, member, depth+1)
	}
	out.WriteByte('}')
}

// alarmingValue passes over keys such as "error" whose value is empty.
func alarmingValue(value []byte) bool {
	if !Alarming(string(value)) {
		return false
	}
	text := compiled(`"\w+":(null|false|0|""|\[\]|\{\})[,}]`).ReplaceAllString(string(value), "")
	return Alarming(text)
}
