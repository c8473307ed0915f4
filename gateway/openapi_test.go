package gateway_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// spec is the gateway's description of itself, as another tool reads it.
type spec struct{ *openapi3.T }

func loadSpec(u user) spec {
	u.t.Helper()
	doc, err := openapi3.NewLoader().LoadFromData(u.send("GET /v1/openapi.json", nil).Body.Bytes())
	if err != nil {
		u.t.Fatal(err)
	}
	return spec{doc}
}

func (s spec) validate(t *testing.T, route string, request *http.Request, response *httptest.ResponseRecorder) error {
	method, pattern, _ := strings.Cut(route, " ")
	params := map[string]string{}
	for i, segment := range strings.Split(pattern, "/") {
		params[strings.Trim(segment, "{}")] = strings.Split(request.URL.Path, "/")[i]
	}
	path := s.Paths.Value(pattern)
	input := &openapi3filter.RequestValidationInput{
		Request:    request,
		PathParams: params,
		Route:      &routers.Route{Spec: s.T, Path: pattern, PathItem: path, Method: method, Operation: path.GetOperation(method)},
		Options:    &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
	}
	if err := openapi3filter.ValidateRequest(t.Context(), input); err != nil {
		return err
	}
	output := &openapi3filter.ResponseValidationInput{RequestValidationInput: input, Status: response.Code, Header: response.Header()}
	return openapi3filter.ValidateResponse(t.Context(), output.SetBodyBytes(response.Body.Bytes()))
}

func TestOpenAPIDocumentIsValidAndHasEveryRoute(t *testing.T) {
	ann, _ := team(t)
	s := loadSpec(ann)
	if err := s.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, route := range ann.Routes() {
		method, path, _ := strings.Cut(route, " ")
		described := s.Paths.Value(path) != nil && s.Paths.Value(path).GetOperation(method) != nil
		equal(t, route+" is described", described, !isPortalOnly(route))
	}
}

func TestOpenAPIDocumentRejectsAnotherRoutesResponse(t *testing.T) {
	ann, _ := team(t)
	if loadSpec(ann).validate(t, "GET /v1/me", ann.request("GET /v1/me", nil), ann.send("GET /healthz", nil)) == nil {
		t.Error("the schemas accept anything")
	}
}
