package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/urfave/cli/v2"
)

// TestTheSurfaceOnlyGrows compares what programs can rely on with the lists in
// testdata/surface. With -update it adds what is new, and still removes nothing.
func TestTheSurfaceOnlyGrows(t *testing.T) {
	t.Parallel()
	source := loadModule(t)
	for name, list := range map[string]func(*testing.T) surface{
		"go":        source.exported,
		"json":      source.printedJSON,
		"commands":  commandSurface,
		"variables": variableSurface,
		"mcp":       toolSurface,
		"http":      routeSurface,
	} {
		t.Run(name, func(t *testing.T) {
			list(t).holdTo(t, filepath.Join(projectRoot, "testdata", "surface", name+".txt"))
		})
	}
}

// A surface is a set of promises, each a line that stands on its own.
type surface map[string]bool

func (s surface) add(format string, args ...any) {
	s[strings.TrimSpace(fmt.Sprintf(format, args...))] = true
}

func (s surface) without(other surface) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(line string) bool { return other[line] })
}

func (s surface) holdTo(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || len(s) == 0 {
		t.Fatalf("found %d lines: %v", len(s), err)
	}
	promised := surface{}
	for line := range strings.Lines(string(text)) {
		promised.add("%s", line)
	}
	if gone := promised.without(s); len(gone) > 0 {
		t.Errorf("programs may rely on these lines of %s, which are gone or changed:\n%s", path, strings.Join(gone, "\n"))
	}
	added := s.without(promised)
	if len(added) == 0 {
		return
	}
	if !*update || t.Failed() {
		t.Fatalf("these are new; if they can be kept for good, run go test ./cmd/memo -run TestTheSurface -update:\n%s", strings.Join(added, "\n"))
	}
	all := strings.Join(s.without(nil), "\n") + "\n"
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(all), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func commandSurface(*testing.T) surface {
	s, app := surface{}, newApp()
	s.addCommand("memo", &cli.Command{Flags: app.Flags, Subcommands: app.Commands})
	return s
}

func (s surface) addCommand(name string, command *cli.Command) {
	s.add("%s", name)
	for _, flag := range command.Flags {
		kind := strings.ToLower(strings.TrimSuffix(reflect.TypeOf(flag).Elem().Name(), "Flag"))
		for _, spelling := range flag.Names() {
			s.add("%s %s%s %s", name, "--"[:min(len(spelling), 2)], spelling, kind)
		}
	}
	for _, sub := range command.Subcommands {
		for _, spelling := range sub.Names() {
			s.addCommand(name+" "+spelling, sub)
		}
	}
}

func variableSurface(t *testing.T) surface {
	s := surface{}
	for _, m := range regexp.MustCompile(`"(MEMO_[A-Z_]*[A-Z])"`).FindAllStringSubmatch(productSource(t), -1) {
		if !strings.HasPrefix(m[1], "MEMO_TEST_") {
			s.add("%s", m[1])
		}
	}
	for _, command := range listCommands(commands(), listed{}) {
		for _, flag := range command.Flags {
			for _, name := range flag.(cli.DocGenerationFlag).GetEnvVars() {
				s.add("%s", name)
			}
		}
	}
	return s
}

func toolSurface(t *testing.T) surface {
	ann := newPerson(t, t.TempDir())
	answer, err := ann.agent().ListTools(t.Context(), mcp.ListToolsRequest{})
	ann.must(err)
	s := surface{}
	for _, tool := range answer.Tools {
		var input openapi3.SchemaRef
		text, err := tool.InputSchema.MarshalJSON()
		ann.must(errors.Join(err, input.UnmarshalJSON(text)))
		s.addSchema(tool.Name, &input, true)
	}
	return s
}

func routeSurface(t *testing.T) surface {
	s, api := surface{}, servedDescription(t)
	for path, methods := range api.Paths.Map() {
		for method, operation := range methods.Operations() {
			s.addOperation(method+" "+path, operation)
		}
	}
	for name, schema := range api.Components.Schemas {
		s.addSchema("schema "+name, schema, strings.HasSuffix(name, "Input"))
	}
	return s
}

func servedDescription(t *testing.T) *openapi3.T {
	url, invite := serveGateway(t)
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init", "--gateway", url, "--invite", invite(), "--name", "Ann")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/v1/openapi.json", nil)
	ann.must(err)
	request.Header.Set("Authorization", "Bearer "+decoded[struct{ Key string }](ann, "key", "create", "--name", "reader").Key)
	response, err := http.DefaultClient.Do(request)
	ann.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	ann.must(err)
	api, err := openapi3.NewLoader().LoadFromData(text)
	ann.must(err)
	return api
}

func (s surface) addOperation(route string, operation *openapi3.Operation) {
	var required []string
	if operation.Security == nil {
		required = append(required, "Authorization")
	}
	for _, p := range operation.Parameters {
		if p.Value.In != "path" {
			s.addSchema(route+" "+p.Value.In+" "+p.Value.Name, p.Value.Schema, true)
			if p.Value.Required {
				required = append(required, p.Value.Name)
			}
		}
	}
	s.add("%s %s requires %v", route, operation.OperationID, required)
	if body := operation.RequestBody; body != nil {
		s.addSchema(route+" takes", body.Value.Content.Get("application/json").Schema, true)
	}
	for status, response := range operation.Responses.Map() {
		s.addSchema(route+" gives "+status, response.Value.Content.Get("application/json").Schema, false)
	}
}

// addSchema puts all that an input requires on one line, since one more would break
// its callers. An output's field that is always there ends in "!".
func (s surface) addSchema(path string, ref *openapi3.SchemaRef, input bool) {
	if ref.Ref != "" {
		s.add("%s %s", path, filepath.Base(ref.Ref))
		return
	}
	schema := ref.Value
	for _, choice := range schema.AnyOf {
		s.addSchema(path, choice, input)
	}
	if len(schema.AnyOf) == 0 {
		s.add("%s %s %s", path, strings.Join(schema.Type.Slice(), "|"), schema.Format)
	}
	if input && len(schema.Required) > 0 {
		s.add("%s requires %v", path, slices.Sorted(slices.Values(schema.Required)))
	}
	for _, value := range schema.Enum {
		s.add("%s may be %v", path, value)
	}
	for name, property := range schema.Properties {
		if !input && slices.Contains(schema.Required, name) {
			name += "!"
		}
		s.addSchema(path+"."+name, property, input)
	}
	if schema.Items != nil {
		s.addSchema(path+"[]", schema.Items, input)
	}
	if values := schema.AdditionalProperties.Schema; values != nil {
		s.addSchema(path+".*", values, input)
	}
}
