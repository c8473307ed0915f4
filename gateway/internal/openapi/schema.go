package openapi

import (
	"cmp"
	"reflect"
	"strings"
	"time"

	"github.com/memo/memo/workspace"
)

// schemas derives JSON Schemas the way encoding/json treats a type. A request
// may leave out any field, so a struct has a second, looser schema as input.
type schemas struct {
	components object
	input      bool
}

// of describes a body, which is never null.
func (s schemas) of(t reflect.Type) object {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return s.value(t)
}

func (s schemas) value(t reflect.Type) object {
	switch t {
	case reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case reflect.TypeFor[[]byte]():
		return object{"type": "string", "contentEncoding": "base64"}
	case reflect.TypeFor[workspace.Type]():
		return object{"type": "string", "examples": workspace.Types()}
	case reflect.TypeFor[workspace.State]():
		return object{"type": "string", "examples": workspace.States()}
	case reflect.TypeFor[workspace.EdgeKind]():
		return object{"type": "string", "examples": workspace.EdgeKinds()}
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return object{"anyOf": []object{s.value(t.Elem()), {"type": "null"}}}
	case t.Kind() == reflect.Struct:
		return s.reference(t)
	case t.Kind() == reflect.Slice:
		return object{"type": "array", "items": s.value(t.Elem())}
	case t.Kind() == reflect.Map:
		return object{"type": "object", "additionalProperties": s.value(t.Elem())}
	case t.Kind() == reflect.String:
		return object{"type": "string"}
	case t.Kind() == reflect.Bool:
		return object{"type": "boolean"}
	case zero.CanInt() || zero.CanUint():
		return object{"type": "integer"}
	case zero.CanFloat():
		return object{"type": "number"}
	}
	return object{}
}

func (s schemas) reference(t reflect.Type) object {
	name := s.name(t)
	if s.components[name] == nil {
		schema := object{"type": "object"}
		s.components[name] = schema // before its fields, which may lead back to it
		s.addFields(schema, t)
	}
	return object{"$ref": "#/components/schemas/" + name}
}

// name turns Page[pkg.Item] into ItemPage. The API and the workspace package
// both have a Report, so the latter's types are named for the item they are in.
func (s schemas) name(t reflect.Type) string {
	name, argument, generic := strings.Cut(t.Name(), "[")
	if generic {
		name = strings.TrimSuffix(argument[strings.LastIndexByte(argument, '.')+1:], "]") + name
	}
	if t.PkgPath() == reflect.TypeFor[workspace.Item]().PkgPath() && name != "Item" {
		name = "Item" + name
	}
	if s.input {
		name += "Input"
	}
	return name
}

func (s schemas) addFields(schema object, t reflect.Type) {
	properties := object{}
	var required []string
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || name == "-" || field.Anonymous && name == "" {
			continue
		}
		name = cmp.Or(name, field.Name)
		properties[name] = s.value(field.Type)
		if !s.input && !strings.Contains(options, "omit") {
			required = append(required, name)
		}
	}
	schema["properties"] = properties
	if len(required) > 0 {
		schema["required"] = required
	}
}
