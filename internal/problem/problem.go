// Package problem has the error that tells a user what went wrong and what to do next.
package problem

import (
	"errors"
	"fmt"
	"strings"
)

// Error prints as "cause; fix". Find it with [errors.As], and never parse its message.
type Error struct {
	Cause error
	Fix   string
}

func (e *Error) Error() string { return e.Cause.Error() + "; " + e.Fix }
func (e *Error) Unwrap() error { return e.Cause }

// New returns an error with a cause and a fix.
func New(cause, fix string) error { return &Error{errors.New(cause), fix} }

// Wrap adds a fix to an error, which must not be nil.
func Wrap(cause error, fix string, args ...any) error {
	return &Error{cause, fmt.Sprintf(fix, args...)}
}

// Split returns an error's fix, and its message without that. The fix is empty if the
// error has none, or if a wrapper has written more after it.
func Split(err error) (cause, fix string) {
	if p, ok := errors.AsType[*Error](err); ok {
		if cause, ok := strings.CutSuffix(err.Error(), "; "+p.Fix); ok {
			return cause, p.Fix
		}
	}
	return err.Error(), ""
}

// Sentinel is an error to test for with [errors.Is]. It can be a constant, so another
// package can export it with no code run before main.
type Sentinel string

func (e Sentinel) Error() string { return string(e) }
