package gateway

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/memo/memo/gateway/api"
)

// The limits on a request's body.
const (
	smallBody = 1 << 20   // bytes
	bulkBody  = 128 << 20 // bytes
	maxDepth  = 32
	// bytesPerValue bounds a body's objects and list entries by the limit on its
	// size. Two bytes of JSON can decode to hundreds.
	bytesPerValue = 64

	// A gateway works on largeBodies at once, which bounds its memory. Another
	// waits for its turn no longer than the patience.
	largeBodies = 4

	// A body may be late by the patience, at slowestRate bytes a second.
	defaultPatience = 15 * time.Second
	slowestRate     = 32 << 10
	longestUpload   = 5 * time.Minute
)

func (c *call) decode(into any) error {
	body, err := c.readBody()
	if err != nil {
		return err
	}
	if err := c.checkShape(body); err != nil {
		return err
	}
	if err := json.Unmarshal(body, into); err != nil {
		cause := err.Error()
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			cause = fmt.Sprintf("%q cannot be a JSON %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
		}
		return &api.Error{Code: api.Invalid, Message: "the request's body is not valid: " + cause, Hint: "send JSON as " + describedAt}
	}
	return nil
}

func tooLarge(format string, args ...any) error {
	return &api.Error{Code: api.TooLarge, Message: "the request's body " + fmt.Sprintf(format, args...), Hint: "send less in each call"}
}

func (c *call) readBody() ([]byte, error) {
	if c.request.Body == nil { // possible in process
		return nil, nil
	}
	limit := c.route.maxBody
	overLimit := tooLarge("is over the limit of %d MiB", limit>>20)
	if c.request.ContentLength > limit {
		return nil, overLimit
	}
	paced := &pacedReader{from: io.LimitReader(c.request.Body, limit+1), control: http.NewResponseController(c.response), patience: c.gateway.patience, start: time.Now()}
	from, err := decompressed(paced, c.request.Header.Get("Content-Encoding"))
	var body bytes.Buffer
	if err == nil {
		_, err = body.ReadFrom(io.LimitReader(from, smallBody+1))
	}
	if err == nil && body.Len() > smallBody && limit > smallBody {
		if err = c.awaitRoom(); err == nil {
			body.Grow(int(max(c.request.ContentLength, 0)))
			_, err = body.ReadFrom(io.LimitReader(from, limit-smallBody))
		}
	}
	if int64(body.Len()) > limit || paced.bytes > limit {
		return nil, overLimit
	}
	return body.Bytes(), explainReadError(err)
}

func decompressed(body io.Reader, encoding string) (io.Reader, error) {
	switch strings.ToLower(encoding) {
	case "", "identity":
		return body, nil
	case "gzip":
		return gzip.NewReader(body)
	}
	return nil, &api.Error{Code: api.Invalid, Message: "the gateway does not know the body's Content-Encoding", Hint: "send it plain or as gzip"}
}

func explainReadError(err error) error {
	if _, refused := errors.AsType[*api.Error](err); refused || err == nil {
		return err
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return &api.Error{Code: api.TooSlow, Message: "the request's body came too slowly", Hint: "check the network, and send it again", RetryAfter: 1}
	}
	return &api.Error{Code: api.Invalid, Message: "the request's body was cut short or damaged", Hint: "send it again"}
}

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

// awaitRoom takes one of the places for large bodies, until the call ends.
func (c *call) awaitRoom() error {
	if c.large {
		return nil
	}
	select {
	case c.gateway.large <- struct{}{}:
		c.large = true
		return nil
	case <-c.ctx.Done():
	case <-time.After(c.gateway.patience):
	}
	return &api.Error{Code: api.Unavailable, Message: "the gateway is busy with other large uploads", Hint: "try again in a moment", RetryAfter: 5}
}

func (c *call) checkShape(body []byte) error {
	s, maxValues := shapeOf(body), int(c.route.maxBody/bytesPerValue)
	switch {
	case s.tooDeep:
		return tooLarge("is nested more than %d deep", maxDepth)
	case s.values > maxValues:
		return tooLarge("has more than %d JSON objects and list entries", maxValues)
	case c.route.maxBatch > 0 && s.batch > c.route.maxBatch:
		return tooLarge("has a batch of %d and the limit is %d", s.batch, c.route.maxBatch)
	case s.values > smallBody/bytesPerValue:
		return c.awaitRoom()
	}
	return nil
}

// shape says what decoding JSON would cost, before it is paid.
type shape struct {
	values  int // objects and list entries
	batch   int // the entries of the longest list that is a field of the body itself
	tooDeep bool
}

// shapeOf leaves it to the decoder to refuse what is not JSON.
func shapeOf(body []byte) (s shape) {
	var open []byte
	var entries int
	for i := 0; i < len(body) && !s.tooDeep; i++ {
		switch b := body[i]; b {
		case '"':
			for i++; i < len(body) && body[i] != '"'; i++ {
				if body[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if open, s.values = append(open, b), s.values+1; len(open) == 2 {
				entries = 1
			}
			s.tooDeep = len(open) > maxDepth
		case '}', ']':
			open = open[:max(len(open)-1, 0)]
		case ',':
			if len(open) > 0 && open[len(open)-1] == '[' {
				if s.values++; len(open) == 2 {
					entries++
					s.batch = max(s.batch, entries)
				}
			}
		}
	}
	return s
}
