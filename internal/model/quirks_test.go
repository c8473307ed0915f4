package model_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/internal/model"
)

const (
	chatTurn = `{"role":"assistant","content":"<think>hm</think>","reasoning_content":"","reasoning":"why","extra_content":{"n":12345678901234567890},
		"reasoning_details":[{"type":"reasoning.encrypted","data":"abc"}],
		"tool_calls":[{"id":"c","type":"function","index":0,"function":{"name":"f","arguments":"{}"},"extra_content":{"google":{"thought_signature":"sig"}}}]}`
	anthropicBlocks = `{"type":"thinking","thinking":"","signature":"sig"},{"type":"redacted_thinking","data":"abc"},
		{"type":"tool_use","id":"c","name":"f","input":{},"extra_content":{"a":1}},{"type":"novel","b":2}`
)

// converse calls a tool and answers it, against a server that refuses each request
// for which objection gives a reason. It returns the bodies that were sent.
func converse(t *testing.T, p model.Protocol, objection func(body string) string) (sent []string, err error) {
	t.Helper()
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = append(sent, string(body))
		w.Header().Set("Content-Type", "application/json")
		if reason := objection(string(body)); reason != "" {
			http.Error(w, reason, http.StatusBadRequest)
			return
		}
		_, _ = io.WriteString(w, `{"choices":[{"message":`+chatTurn+`}],"stop_reason":"tool_use","content":[{"type":"text","text":""},`+anthropicBlocks+`]}`)
	}))
	defer s.Close()
	c, r := connect(t, p, s.URL), hello()
	r.System, r.Tools = []model.Block{{Text: "Be brief."}}, []model.Tool{{Name: "f", Schema: json.RawMessage(`{}`)}}
	for turn := range 3 {
		r.TextOnly = turn == 2
		reply, err := c.Complete(t.Context(), r)
		if err != nil {
			return sent, err
		}
		r.Messages = append(r.Messages, reply.Message, model.Message{Results: []model.Result{{CallID: "c", Block: model.Block{Text: "4"}}}})
	}
	return sent, nil
}

func exactly(text string) (value map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

func TestAServerGetsItsOwnTurnsBackWhole(t *testing.T) {
	for p, want := range map[model.Protocol]string{model.OpenAI: chatTurn, model.Anthropic: `{"role":"assistant","content":[` + anthropicBlocks + `]}`} {
		sent, err := converse(t, p, func(string) string { return "" })
		if err != nil {
			t.Fatal(err)
		}
		messages := exactly(sent[2])["messages"].([]any)
		for _, back := range []int{2, 4} {
			if diff := cmp.Diff(any(exactly(want)), messages[len(messages)-back]); diff != "" {
				t.Errorf("%s:\n%s", p, diff)
			}
		}
	}
}

func TestARefusedFormIsChangedOnceAndNothingElseIs(t *testing.T) {
	for _, c := range []struct{ refused, reason, kept string }{
		{`"reasoning_content"`, "property 'messages.1.assistant.reasoning_content' is unsupported", `"reasoning":"why"`},
		{`"index"`, `{"detail":[{"loc":["body","messages",2,"tool_calls",0,"index"],"msg":"Extra inputs are not permitted"}]}`, "thought_signature"},
		{`"reasoning_details"`, "Bad request", `"tool_calls"`},
		{`"max_tokens"`, "Unsupported parameter: 'max_tokens'", `"max_completion_tokens":100`},
		{`"role":"system"`, "System role not supported", `Be brief.\n\nhello`},
		{`"tool_choice"`, "tool_choice is not supported", `"tools"`},
	} {
		sent, err := converse(t, model.OpenAI, func(body string) string {
			if strings.Contains(body, c.refused) {
				return c.reason
			}
			return ""
		})
		if err != nil || len(sent) != 4 || !strings.Contains(sent[3], c.kept) {
			t.Errorf("%s: %v, after %q", c.reason, err, sent)
		}
	}
}

func TestARefusalThatNoChangeMendsIsReportedAsItWas(t *testing.T) {
	sent, err := converse(t, model.OpenAI, func(body string) string {
		switch {
		case strings.Contains(body, "reasoning_content"):
			return "the prompt is too long"
		case strings.Contains(body, "tool_calls"):
			return "reasoning_content must be passed back"
		}
		return ""
	})
	if err == nil || !strings.Contains(err.Error(), "too long") || len(sent) != 3 {
		t.Errorf("got %v after %d calls", err, len(sent))
	}
}

func TestOnlyAModelWithNoToolsAtAllRefusesThem(t *testing.T) {
	for message, want := range map[string]bool{
		"registry.ollama.ai/library/gemma:2b does not support tools": true,
		"tools param requires --jinja flag":                          true,
		"Unsupported param: tools":                                   true,
		`"auto" tool choice requires --enable-auto-tool-choice`:      true,
		"No endpoints found that support tool use. See the docs":     true,
		"`tool calling` is not supported with this model":            true,
		"Function calling is not enabled for models/gemma":           true,

		"Function tools with reasoning_effort are not supported for m":     false,
		"tools are not supported unless reasoning_effort is 'none'":        false,
		"Function tools are not supported here; use /v1/responses":         false,
		"tools[0].function.parameters: unsupported keyword":                false,
		"this model does not support tools whose schema has no properties": false,
		"parallel_tool_calls is not supported":                             false,
	} {
		if got := model.RefusesTools(&model.Error{Status: http.StatusBadRequest, Message: message}); got != want {
			t.Errorf("%q: got %v", message, got)
		}
	}
}
