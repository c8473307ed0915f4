package findings

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/memo/memo/client"
)

// fromJSON reads an answer that is all JSON, such as a call of memo_note that a
// small model wrote out instead of making.
func fromJSON(answer string) (notes []client.Note, isJSON bool) {
	for _, wrapping := range []string{"```json", "```", "<tool_call>", "</tool_call>"} {
		answer = strings.ReplaceAll(answer, wrapping, "")
	}
	for decoder := json.NewDecoder(strings.NewReader(answer)); decoder.More(); isJSON = true {
		var value any
		if decoder.Decode(&value) != nil {
			return nil, false
		}
		notes = append(notes, notesIn(value)...)
	}
	return notes, isJSON
}

func notesIn(value any) (notes []client.Note) {
	switch value := value.(type) {
	case string:
		return []client.Note{claim(value, "")}
	case []any:
		for _, element := range value {
			notes = append(notes, notesIn(element)...)
		}
	case map[string]any:
		text := cmp.Or(stringsIn(value["text"]), stringsIn(value["finding"]))
		if text == "" {
			return slices.Concat(notesIn(value["findings"]), notesIn(value["arguments"]), notesIn(value["parameters"]))
		}
		note := claim(text, stringsIn(value["type"]))
		note.Evidence = append(note.Evidence, evidenceIn(stringsIn(value["evidence"]))...)
		return []client.Note{note}
	}
	return notes
}

func stringsIn(value any) string {
	text, _ := value.(string)
	elements, _ := value.([]any)
	for _, element := range elements {
		text += " " + stringsIn(element)
	}
	return text
}
