package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/memo/memo/internal/model"
)

const defaultParallel = 4

type outcome struct {
	job *job
	err error
}

// schedule alone changes the jobs' states.
func (r *run) schedule(ctx context.Context) (*Report, error) {
	order, ended, running := r.inOrder(), make(chan outcome), 0
	for {
		for _, j := range order {
			if j.State != Planned {
				continue
			}
			if i := slices.IndexFunc(j.needs, (*job).cannotBeDone); i >= 0 {
				r.settle(j, Skipped, fmt.Sprintf("it needs %s, which is not done", j.needs[i].ID))
			} else if j.isReady() && running < cmp.Or(r.options.Parallel, defaultParallel) && r.stopped(ctx) == nil {
				r.settle(j, Running, "")
				running++
				go func() { ended <- outcome{j, r.work(ctx, j)} }()
			}
		}
		if running == 0 {
			return r.finish(ctx)
		}
		r.end(ctx, <-ended)
		running--
	}
}

func (j *job) cannotBeDone() bool { return j.State == Failed || j.State == Skipped }

func (j *job) isReady() bool {
	return !slices.ContainsFunc(j.needs, func(need *job) bool { return need.State != Done })
}

// stopped returns why nothing more may start, if that is so.
func (r *run) stopped(ctx context.Context) error { return cmp.Or(ctx.Err(), r.budget.err()) }

func (r *run) settle(j *job, state State, reason string) {
	j.State, j.Reason = state, reason
	r.tell(j.ID, state, reason)
}

func (r *run) end(ctx context.Context, o outcome) {
	switch j := o.job; {
	case o.err == nil:
		if err := r.saved.save(j); err != nil {
			r.tell(j.ID, Running, "its result was not kept for resuming: "+err.Error())
		}
		j.State = Done
		r.tell(j.ID, Done, fmt.Sprintf("tokens: %d in, %d out; findings: %d", j.Usage.InputTokens, j.Usage.OutputTokens, len(j.Findings)))
	case ctx.Err() != nil || errors.Is(o.err, ErrCapReached):
		r.settle(j, Stopped, stopReason(r.stopped(ctx)))
	default:
		r.settle(j, Failed, o.err.Error())
	}
}

func stopReason(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	return err.Error()
}

func (r *run) finish(ctx context.Context) (*Report, error) {
	var stop, failure error
	for _, j := range r.jobs {
		if j.State == Planned {
			r.settle(j, Stopped, stopReason(r.stopped(ctx)))
		}
		if j.State == Stopped {
			stop = r.stopped(ctx)
		} else if j.State == Failed && failure == nil {
			failure = fmt.Errorf("%w: %s: %s", ErrTaskFailed, j.ID, j.Reason)
		}
	}
	return r.report(), errors.Join(stop, failure)
}

// estimate prices one call for each task, with nothing cached.
func (r *run) estimate(ctx context.Context) (*Report, error) {
	const usualAnswer = 1000 // tokens
	for _, j := range r.inOrder() {
		if j.Resumed {
			continue
		}
		request, err := r.request(ctx, j, r.toolsFor(j))
		if err != nil {
			return nil, err
		}
		guess := model.Usage{Input: request.Estimate(), Output: min(usualAnswer, j.maxTokens)}
		for _, need := range j.needs {
			guess.Input += need.Usage.OutputTokens
		}
		j.Usage = j.priced(guess)
	}
	return r.report(), nil
}
