package modeltest

import (
	"fmt"
	"net/http"
)

func (s *Server) openAI(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Model      string
		ToolChoice string `json:"tool_choice"`
		Tools      []struct{ Function struct{ Name string } }
		Messages   []struct {
			Role, Content string
			ToolCalls     []struct {
				ID       string
				Function struct{ Arguments string }
			} `json:"tool_calls"`
			ToolCallID string `json:"tool_call_id"`
		}
	}
	request, ok := read(w, r, &body)
	if !ok {
		return
	}
	request.Model, request.Received.Input = body.Model, count(request.Body)
	for _, t := range body.Tools {
		if body.ToolChoice != "none" {
			request.Tools = append(request.Tools, t.Function.Name)
		}
	}
	unanswered := map[string]bool{}
	for _, m := range body.Messages {
		switch m.Role {
		case "system":
			request.System += m.Content
		case "user":
			request.User += m.Content + "\n"
		case "tool":
			request.Results = append(request.Results, m.Content)
			delete(unanswered, m.ToolCallID)
		case "assistant":
			request.Turn++
			for _, call := range m.ToolCalls {
				unanswered[call.ID] = true
			}
		}
	}
	if len(unanswered) > 0 {
		refuse(w, http.StatusBadRequest, "each of tool_calls needs a message that answers it")
	} else if a, ok := s.ask(w, request); ok {
		send(w, http.StatusOK, completion(request, a))
	}
}

func completion(r *Request, a Answer) object {
	finish, calls := "stop", []object(nil)
	for i, c := range a.Calls {
		function := object{"name": c.Name, "arguments": c.Arguments}
		finish, calls = "tool_calls", append(calls, object{"id": fmt.Sprintf("call_%d_%d", r.Turn, i), "type": "function", "function": function})
	}
	if a.CutOff {
		finish = "length"
	}
	return object{
		"object": "chat.completion", "model": r.Model,
		"choices": []object{{"finish_reason": finish, "message": object{"role": "assistant", "content": a.Text, "tool_calls": calls}}},
		"usage":   object{"prompt_tokens": r.Received.Input, "completion_tokens": a.tokens()},
	}
}
