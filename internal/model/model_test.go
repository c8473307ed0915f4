package model_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/memo/memo/internal/model"
	"github.com/memo/memo/internal/model/modeltest"
)

func connect(t *testing.T, protocol model.Protocol, url string) model.Client {
	t.Helper()
	c, err := model.New(model.Config{Protocol: protocol, BaseURL: url, Key: modeltest.Key})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func serve(t *testing.T, protocol model.Protocol, answer func(modeltest.Request) modeltest.Answer) (model.Client, *modeltest.Server) {
	t.Helper()
	s := modeltest.New(answer)
	t.Cleanup(s.Close)
	return connect(t, protocol, s.URL), s
}

func serveBody(t *testing.T, protocol model.Protocol, body string) model.Client {
	t.Helper()
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(s.Close)
	return connect(t, protocol, s.URL)
}

func complete(t *testing.T, c model.Client, r *model.Request) *model.Reply {
	t.Helper()
	reply, err := c.Complete(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func hello() *model.Request {
	return &model.Request{Model: "m", MaxTokens: 100, Messages: []model.Message{model.User("hello")}}
}

func both(t *testing.T, test func(*testing.T, model.Protocol)) {
	for _, p := range []model.Protocol{model.Anthropic, model.OpenAI} {
		t.Run(string(p), func(t *testing.T) { test(t, p) })
	}
}

func TestAToolCallGoesThereAndBack(t *testing.T) {
	both(t, func(t *testing.T, p model.Protocol) {
		c, s := serve(t, p, func(r modeltest.Request) modeltest.Answer {
			if r.Turn == 0 {
				return modeltest.Answer{Calls: []modeltest.Call{{Name: r.Tools[0], Arguments: `{"n":2}`}}}
			}
			return modeltest.Answer{Text: "It is " + r.Results[0]}
		})
		r := hello()
		r.Thinking, r.System = 2000, []model.Block{{}, {Text: "Be brief."}}
		r.Tools = []model.Tool{{Name: "double", Schema: json.RawMessage(`{"type":"object","properties":{"n":{"type":"number"}}}`)}}
		first := complete(t, c, r)
		if first.Stop != model.WantsTool || first.Calls[0].Name != "double" || string(first.Calls[0].Arguments) != `{"n":2}` {
			t.Fatalf("got %+v", first)
		}
		r.Messages = append(r.Messages, first.Message, model.Message{Results: []model.Result{{CallID: first.Calls[0].ID, Block: model.Block{Text: "4"}}}})
		r.TextOnly = true
		if last := complete(t, c, r); last.Stop != model.Finished || last.Text() != "It is 4" || last.Usage.Output == 0 {
			t.Errorf("got %+v", last)
		}
		if sent := s.Requests()[1]; len(sent.Tools) > 0 || !strings.Contains(sent.Body, `"properties":{"n":{"type":"number"}}`) || !strings.Contains(sent.System, "Be brief.") {
			t.Errorf("sent %s", sent.Body)
		}
	})
}

func TestOnlyAnIdenticalLongPrefixIsCached(t *testing.T) {
	c, _ := serve(t, model.Anthropic, modeltest.Say("ok"))
	long := strings.Repeat("word ", 1000)
	for i, step := range []struct {
		system string
		hit    bool
	}{{long, false}, {long, true}, {long + ".", false}, {"short", false}, {"short", false}} {
		r := hello()
		r.System = []model.Block{{Text: step.system, Cache: true}}
		if u := complete(t, c, r).Usage; u.CacheRead > 0 != step.hit {
			t.Errorf("call %d: %+v", i, u)
		}
	}
}

func TestRepliesAreReadAsServersWriteThem(t *testing.T) {
	for _, test := range []struct {
		protocol   model.Protocol
		body, text string
		stop       model.Stop
		usage      model.Usage
	}{
		{
			model.Anthropic, `{"content":[{"type":"text","text":"a"}],"stop_reason":"max_tokens","usage":{"input_tokens":1,"output_tokens":2,
			"cache_read_input_tokens":3,"cache_creation_input_tokens":9,"cache_creation":{"ephemeral_1h_input_tokens":5}}}`,
			"a", model.CutOff, model.Usage{Input: 1, Output: 2, CacheRead: 3, CacheWrite5m: 4, CacheWrite1h: 5},
		},
		{model.Anthropic, `{"content":[],"stop_reason":"refusal","usage":{"input_tokens":1}}`, "", model.Refused, model.Usage{Input: 1}},
		{
			model.OpenAI, `{"choices":[{"finish_reason":"length","message":{"content":"<think>hm</think>\na"}}],
			"usage":{"prompt_tokens":10,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":7}}}`,
			"a", model.CutOff, model.Usage{Input: 3, CacheRead: 7, Output: 2},
		},
		{
			model.OpenAI, `{"choices":[{"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"a"}]}}],
			"usage":{"prompt_tokens":10,"completion_tokens":2,"total_tokens":50}}`,
			"a", model.Finished, model.Usage{Input: 10, Output: 40},
		},
		{
			model.OpenAI, `{"choices":[{"finish_reason":"stop","message":{"content":null,"tool_calls":[{"function":{"name":"f","arguments":{"a":1}}}]}}]}`,
			"", model.WantsTool, model.Usage{Input: 2, Output: 2},
		},
	} {
		got := complete(t, serveBody(t, test.protocol, test.body), hello())
		if got.Text() != test.text || got.Stop != test.stop || got.Usage != test.usage {
			t.Errorf("%s\ngot %+v", test.body, got)
		}
	}
}

func TestAnAnswerOfAnotherKindIsAnError(t *testing.T) {
	both(t, func(t *testing.T, p model.Protocol) {
		for _, body := range []string{"", "null", "{}", "<html>", `{"error":"no such route"}`} {
			if reply, err := serveBody(t, p, body).Complete(t.Context(), hello()); err == nil {
				t.Errorf("%q gave %+v", body, reply)
			}
		}
	})
}

func TestBusyServersAreTriedAgain(t *testing.T) {
	both(t, func(t *testing.T, p model.Protocol) {
		var calls atomic.Int32
		c, _ := serve(t, p, func(modeltest.Request) modeltest.Answer {
			return modeltest.Answer{Text: "ok", Status: []int{429, 529, 0}[calls.Add(1)-1], Header: http.Header{"Retry-After": {"0"}}}
		})
		if reply := complete(t, c, hello()); reply.Text() != "ok" || calls.Load() != 3 {
			t.Errorf("got %+v after %d calls", reply, calls.Load())
		}
	})
}

func TestTheKeyStaysWithItsServer(t *testing.T) {
	both(t, func(t *testing.T, p model.Protocol) {
		_, other := serve(t, p, modeltest.Say("ok"))
		for _, status := range []int{http.StatusUnauthorized, http.StatusTemporaryRedirect} {
			c, s := serve(t, p, func(modeltest.Request) modeltest.Answer {
				return modeltest.Answer{Status: status, Text: "bad " + modeltest.Key, Header: http.Header{"Location": {other.URL + "/v1/messages"}}}
			})
			_, err := c.Complete(t.Context(), hello())
			if e, ok := errors.AsType[*model.Error](err); !ok || e.Status != status || strings.Contains(err.Error(), modeltest.Key) {
				t.Errorf("got %v", err)
			}
			if len(s.Requests()) != 1 || len(other.Requests()) != 0 {
				t.Errorf("%d was tried again or followed", status)
			}
		}
	})
}

func TestAProvidersKeyIsNotGivenToAnotherServer(t *testing.T) {
	env := map[string]string{"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": "o", "OPENAI_BASE_URL": "http://127.0.0.1:1/v1"}
	for url, want := range map[string]string{"": "a", "http://127.0.0.1:1": "o", "http://127.0.0.1:2": ""} {
		if got := model.FromEnv(func(name string) string { return env[name] }, url).Key; got != want {
			t.Errorf("%q gets the key %q, want %q", url, got, want)
		}
	}
}

func TestAFieldThatTheModelRefusesIsReplacedOnce(t *testing.T) {
	for p, test := range map[model.Protocol]struct{ old, refusal, new string }{
		model.Anthropic: {`"budget_tokens":2000`, "thinking.type.enabled is not supported", `"adaptive"`},
		model.OpenAI:    {`"max_tokens"`, "use max_completion_tokens", `"max_completion_tokens":100`},
	} {
		c, s := serve(t, p, func(r modeltest.Request) modeltest.Answer {
			if strings.Contains(r.Body, test.old) {
				return modeltest.Answer{Status: http.StatusBadRequest, Text: test.refusal}
			}
			return modeltest.Answer{Text: "ok"}
		})
		r := hello()
		r.Thinking = 2000
		complete(t, c, r)
		complete(t, c, r)
		if sent := s.Requests(); len(sent) != 3 || !strings.Contains(sent[2].Body, test.new) {
			t.Errorf("%s: sent %+v", p, sent)
		}
	}
}
