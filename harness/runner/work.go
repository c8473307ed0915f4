package runner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/tools"
	"github.com/memo/memo/harness/runner/internal/findings"
	"github.com/memo/memo/internal/endpoint"
	"github.com/memo/memo/internal/model"
	"github.com/memo/memo/workspace"
)

const (
	maxTurns = 20
	// headStart is about how long Anthropic takes to read a prompt, after which
	// others can have it from the cache.
	headStart = 3 * time.Second
	// grace is for storing an answer that came just before an interruption.
	grace = 10 * time.Second
)

// work does one task.
func (r *run) work(ctx context.Context, j *job) error {
	offered := r.toolsFor(j)
	err := r.converse(ctx, j, offered)
	if offered != nil && j.Usage.Calls == 0 && model.RefusesTools(err) {
		if _, known := r.toolless.Swap(j.Model, true); !known {
			r.tell("", Running, j.Model+" cannot call tools, so it is asked for plain text")
		}
		offered, err = nil, r.converse(ctx, j, nil)
	}
	j.ToolsRefused = offered == nil && !r.options.NoTools
	if err != nil {
		return r.withHint(err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	for _, note := range findings.Extract(j.Output, len(j.Findings) == 0) {
		if written, err := j.memo.Note(ctx, note); err != nil {
			r.tell(j.ID, Running, "a finding was not stored: "+err.Error())
		} else {
			j.found(written)
		}
	}
	j.reread(ctx)
	return nil
}

func (r *run) withHint(err error) error {
	refusal, refused := errors.AsType[*model.Error](err)
	switch {
	case endpoint.Unreachable(err):
		return fmt.Errorf("%w; check that it is running", err)
	case refused && refusal.Status == http.StatusUnauthorized && r.options.BaseURL != "":
		return fmt.Errorf("%w; set MEMO_MODEL_API_KEY to this server's key", err)
	case refused && refusal.Status == http.StatusUnauthorized:
		return fmt.Errorf("%w; check ANTHROPIC_API_KEY", err)
	case refused && refusal.Status == http.StatusNotFound:
		return fmt.Errorf("%w; check the model's name and the base URL", err)
	}
	return err
}

// found keeps the latest word on each note, so a corrected one replaces its rejection.
func (j *job) found(w *client.Written) {
	j.Findings = append(slices.DeleteFunc(j.Findings, func(f workspace.Reading) bool { return f.ID == w.ID || f.Text == w.Text }), w.Reading)
}

// reread takes in what has become of the findings since they were written.
func (j *job) reread(ctx context.Context) {
	for i, f := range j.Findings {
		if f.State == workspace.Rejected {
			continue // its id may be that of an earlier item with the same text
		}
		if now, err := j.memo.Get(ctx, f.ID); err == nil {
			j.Findings[i] = *now
		}
	}
}

// converse leaves the model's answer in j.Output.
func (r *run) converse(ctx context.Context, j *job, offered []tools.Tool) error {
	request, err := r.request(ctx, j, offered)
	if err != nil {
		return err
	}
	breakpoint := &request.Messages[0].Blocks[0]
	for turn := 1; ; turn++ {
		breakpoint.Cache = offered != nil && !request.TextOnly
		reply, err := r.call(ctx, j, *request)
		if err != nil {
			return err
		}
		if reply.Stop != model.WantsTool || offered == nil || request.TextOnly {
			j.Output = strings.TrimSpace(reply.Text())
			return j.judge(reply)
		}
		next := model.Message{Results: r.useTools(ctx, j, offered, reply.Calls)}
		if request.TextOnly = turn == maxTurns-1; request.TextOnly {
			next.Blocks = []model.Block{{Text: lastTurn}}
		}
		breakpoint.Cache, breakpoint = false, &next.Results[len(next.Results)-1].Block
		request.Messages = append(request.Messages, reply.Message, next)
	}
}

func (j *job) judge(last *model.Reply) error {
	switch {
	case last.Stop == model.CutOff:
		return fmt.Errorf("the reply was cut off at %d tokens; raise the agent's max_tokens (%d) or the server's context window, or split the task", last.Usage.Output, j.maxTokens)
	case last.Stop == model.Refused:
		return errors.New("the model declined the task")
	case last.Stop == model.WantsTool:
		return errors.New("the model went on calling tools when it had to answer; split the task")
	case strings.HasPrefix(j.Output, "<tool_call>") || strings.HasSuffix(j.Output, "</tool_call>") || strings.HasPrefix(j.Output, "[TOOL_CALLS]"):
		return errors.New("the model called a tool, but its server passed that on as text; turn on the server's tool parser, or use --no-tools")
	case j.Output == "" && len(j.Findings) == 0:
		return errors.New("the model's reply was empty")
	}
	return nil
}

// call makes one request within the caps, and counts it.
func (r *run) call(ctx context.Context, j *job, request model.Request) (*model.Reply, error) {
	const leastThinking = 1024
	defer r.awaitCache(ctx, j)()
	wanted := request.MaxTokens + request.Thinking
	granted, release, err := r.budget.reserve(ctx, j, request.Estimate(), wanted)
	if err != nil {
		return nil, err
	}
	if granted < wanted {
		if request.Thinking = max(granted-request.MaxTokens, 0); request.Thinking < leastThinking {
			request.Thinking = 0
		}
		request.MaxTokens = min(request.MaxTokens, granted)
	}
	reply, err := r.model.Complete(ctx, &request)
	if err != nil {
		release(Usage{})
		return nil, err
	}
	r.budget.expect(j, reply.Usage.Speed)
	used, record := j.priced(reply.Usage), j.metered(reply.Usage)
	release(used)
	j.Usage.add(used)
	if record.Seconds = reply.Seconds; r.calls.Add(record) != nil {
		r.tell(j.ID, Running, "a call was left out of the metrics, which cannot be written to "+string(r.calls))
	}
	if reply.Stop == model.CutOff && granted < wanted {
		return nil, r.budget.exhaust()
	}
	return reply, nil
}

// awaitCache lets a model's first call go ahead of the rest, which would otherwise
// each pay to write the same prefix. Call done when the call has ended.
func (r *run) awaitCache(ctx context.Context, j *job) (done func()) {
	mine, done := context.WithTimeout(ctx, headStart)
	if first, later := r.warmed.LoadOrStore(j.Model, mine.Done()); later && r.options.BaseURL == "" {
		<-first.(<-chan struct{})
	}
	return done
}
