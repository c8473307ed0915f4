package body

import (
	"errors"
	"io"
	"net/http"
	"time"
)

// A body may be late by the patience, at slowestRate bytes a second.
const (
	defaultPatience = 15 * time.Second
	slowestRate     = 32 << 10
	longestUpload   = 5 * time.Minute
)

// pacedReader gives up on a client that falls behind.
type pacedReader struct {
	from     io.Reader
	control  *http.ResponseController
	patience time.Duration
	start    time.Time
	bytes    int64
}

// Read ignores the errors of deadlines, which do not exist in process.
func (p *pacedReader) Read(into []byte) (int, error) {
	allowed := min(p.patience+time.Duration(p.bytes)*time.Second/slowestRate, time.Since(p.start)+p.patience, longestUpload)
	_ = p.control.SetReadDeadline(p.start.Add(allowed))
	n, err := p.from.Read(into)
	if p.bytes += int64(n); errors.Is(err, io.EOF) {
		_ = p.control.SetReadDeadline(time.Time{})
	}
	return n, err
}
