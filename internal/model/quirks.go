package model

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/internal/once"
)

// quirks are the ways in which a model behind an OpenAI-compatible server wants
// to be asked. No server lists them, so they are learned from its refusals.
type quirks struct {
	limitField   string   // if not max_tokens
	noReasoning  bool     // it takes tools only with a reasoning_effort of none
	noSystem     bool     // the system prompt must be part of the user's turn
	noToolChoice bool     // it takes tools, but no tool_choice
	refused      []string // fields that it writes, but will not take back
}

// isAboutTheRequest takes in 500, with which llama.cpp and some proxies refuse.
func (e *Error) isAboutTheRequest() bool {
	return slices.Contains([]int{http.StatusOK, http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError}, e.Status)
}

func (e *Error) says(words ...string) bool {
	text := strings.ToLower(e.Message)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// learn takes in what a refusal asks for, and reports whether that was new.
func (q *quirks) learn(e *Error, r *Request) bool {
	unsupported := e.says("unsupported", "not support", "not enabled", "not allowed", "not permitted", "unrecognized", "unknown")
	words := strings.FieldsFunc(e.Message, func(c rune) bool { return c != '_' && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') })
	named := slices.DeleteFunc(q.extras(r), func(name string) bool { return !slices.Contains(words, name) })
	blamesReasoning := e.says("reasoning_effort") || slices.Contains(words, "reasoning") && e.says("tool", "effort") && len(named) == 0
	switch {
	case q.limitField == "" && (e.says("max_completion_tokens") && !e.says("too large") || unsupported && e.says("max_tokens")):
		q.limitField = "max_completion_tokens"
	case !q.noReasoning && len(r.Tools) > 0 && blamesReasoning:
		q.noReasoning = true
	case !q.noToolChoice && r.TextOnly && e.says("tool_choice", "tool choice"):
		q.noToolChoice = true
	case unsupported && len(named) > 0:
		q.refused = slices.Concat(q.refused, named)
	case !q.noSystem && unsupported && e.says("system role", "'system'", "system message", "developer instruction"):
		q.noSystem = true
	default:
		return false
	}
	return true
}

// dropExtras leaves out all of the server's own fields, as the last thing to try for
// a refusal that names none. It reports whether there were any.
func (q *quirks) dropExtras(e *Error, r *Request) bool {
	extras := q.extras(r)
	if len(extras) == 0 || e.Status != http.StatusBadRequest && e.Status != http.StatusUnprocessableEntity {
		return false
	}
	q.refused = slices.Concat(q.refused, extras)
	return true
}

// extras lists the server's own fields that a request would send back.
func (q *quirks) extras(r *Request) (names []string) {
	for _, m := range r.Messages {
		if turn, ok := m.native.(chatTurn); ok {
			names = append(names, turn.extras()...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(q.refused, name) })
}

// RefusesTools reports whether err says that the model cannot be given tools at all.
// A complaint about these tools, or about what they are combined with, is not that.
func RefusesTools(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.refusesTools()
}

// noTools matches the words of Ollama, llama.cpp, vLLM and the hosted servers.
var noTools = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	const tools = `\W*(tools?( use| calls| calling| choice| param)?|function call(s|ing))\W*`
	return regexp.MustCompile(`(?i)(not support|n't support|that support|unsupported param\w*:) ` + tools + `($|[.,;]| for | with this | in this )` +
		`|` + tools + ` ((is |are )?(not (currently )?(supported|enabled)|unsupported)|requires --)`)
}}

func (e *Error) refusesTools() bool {
	return noTools.Get().MatchString(e.Message) && !e.says("reasoning_effort", "reasoning effort", "with reasoning", "thinking mode", "/responses")
}
