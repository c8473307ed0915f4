package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/internal/textfmt"
)

// decode fills the struct that arguments points to. Harnesses and models often
// send a value in the wrong JSON type, so any spelling with one plain meaning is
// taken. Unknown arguments are refused, since a misspelt "private" or "evidence"
// must not pass in silence.
func decode(raw json.RawMessage, arguments any) error {
	var given map[string]json.RawMessage
	if text := unquote(raw); text != "" && json.Unmarshal([]byte(text), &given) != nil {
		return errors.New("the arguments are not a JSON object")
	}
	fields := reflect.ValueOf(arguments).Elem()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field := fields.FieldByNameFunc(func(goName string) bool {
			f, _ := fields.Type().FieldByName(goName)
			tag, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			return tag != "" && strings.EqualFold(tag, name)
		})
		if !field.IsValid() {
			return fmt.Errorf("there is no argument %q", name)
		}
		value := given[name]
		if string(value) == "null" {
			continue
		}
		if !field.IsZero() { // "Private" must not be undone by "private"
			return fmt.Errorf("the argument %q is given twice", name)
		}
		if fitted, wanted := fit(value, field.Type()); json.Unmarshal(fitted, field.Addr().Interface()) != nil {
			return fmt.Errorf("the argument %q must be %s, not %s", name, wanted, textfmt.Clip(string(value), 60))
		}
	}
	return nil
}

// fit spells value as JSON of type t where it can, and names that type.
func fit(value json.RawMessage, t reflect.Type) (fitted json.RawMessage, wanted string) {
	text := unquote(value)
	switch t.Kind() {
	case reflect.Pointer:
		return fit(value, t.Elem())
	case reflect.Bool:
		if b, err := strconv.ParseBool(text); err == nil {
			value = strconv.AppendBool(nil, b)
		}
		return value, "true or false"
	case reflect.Int:
		if f, err := strconv.ParseFloat(text, 64); err == nil && f == math.Trunc(f) {
			value = strconv.AppendFloat(nil, f, 'f', 0, 64)
		}
		return value, "a whole number"
	case reflect.String:
		if strings.ContainsAny(string(value[:1]), "-0123456789") { // an id may be all digits
			value = strconv.AppendQuote(nil, text)
		}
		return value, "a string"
	case reflect.Slice:
		var items []json.RawMessage
		if text != "" && json.Unmarshal([]byte(text), &items) != nil {
			items = []json.RawMessage{value}
		}
		fitted := make([][]byte, len(items))
		for i, item := range items {
			fitted[i], _ = fit(item, t.Elem())
		}
		return fmt.Appendf(nil, "[%s]", bytes.Join(fitted, []byte(","))), "a list of strings"
	}
	return value, "another value"
}

// unquote returns the text in a JSON string, or else the value as it is spelled.
func unquote(value json.RawMessage) string {
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return strings.TrimSpace(text)
}
