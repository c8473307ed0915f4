// Package openapi describes the gateway's routes as an OpenAPI 3.1 document,
// from the Go types that they take and return.
package openapi

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/memo/memo/internal/protocol"
)

// Operation is one method on one path.
type Operation struct {
	Method   string
	Path     string // with parameters in braces
	Query    string // the names of its query parameters, joined by "&"
	Summary  string
	Public   bool         // it needs no key
	Request  reflect.Type // nil without a body
	Response reflect.Type
}

type object = map[string]any

// Document returns the description, ready to be encoded as JSON.
func Document(operations []Operation) map[string]any {
	components := object{}
	paths := map[string]object{}
	for _, op := range operations {
		if paths[op.Path] == nil {
			paths[op.Path] = object{}
		}
		paths[op.Path][strings.ToLower(op.Method)] = op.describe(components)
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "memo gateway", "version": strconv.Itoa(protocol.Protocol)},
		"paths":    paths,
		"security": []object{{"key": []string{}}},
		"components": object{
			"schemas":         components,
			"securitySchemes": object{"key": object{"type": "http", "scheme": "bearer"}},
		},
	}
}

func (op Operation) describe(components object) object {
	responses := schemas{components: components}
	described := object{
		"operationId": strings.ReplaceAll(strings.ToLower(op.Summary), " ", "-"),
		"summary":     op.Summary,
		"parameters":  op.parameters(),
		"responses": object{
			"200":     object{"description": "Success", "content": content(responses.of(op.Response))},
			"default": object{"description": "A refusal or a failure", "content": content(responses.of(reflect.TypeFor[protocol.ErrorBody]()))},
		},
	}
	if op.Request != nil {
		requests := schemas{components: components, input: true}
		described["requestBody"] = object{"required": true, "content": content(requests.of(op.Request))}
	}
	if op.Public {
		described["security"] = []object{}
	}
	return described
}

func content(schema object) object { return object{"application/json": object{"schema": schema}} }

func (op Operation) parameters() []object {
	all := []object{parameter("header", protocol.ProtocolHeader)}
	if strings.Contains(op.Path, "{workspace}") {
		all = append(all, parameter("header", protocol.RepoHeader))
	}
	for segment := range strings.SplitSeq(op.Path, "/") {
		if strings.HasPrefix(segment, "{") {
			all = append(all, parameter("path", strings.Trim(segment, "{}")))
		}
	}
	for name := range strings.SplitSeq(op.Query, "&") {
		if name != "" {
			all = append(all, parameter("query", name))
		}
	}
	return all
}

func parameter(in, name string) object {
	schema := object{"type": "string"}
	if name == "limit" || name == "after" || name == protocol.ProtocolHeader {
		schema = object{"type": "integer", "minimum": 0}
	}
	return object{"name": name, "in": in, "required": in == "path" || name == "repo", "schema": schema}
}
