// Package body decodes a request's JSON in bounded time and memory.
package body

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

// The limits on a body's size, in bytes.
const (
	Small = 1 << 20
	Bulk  = 128 << 20
)

const (
	maxDepth = 32
	// bytesPerValue bounds a body's objects and list entries by the limit on its
	// size. Two bytes of JSON can decode to hundreds.
	bytesPerValue = 64
	// largeBodies is how many are worked on at once, which bounds memory.
	largeBodies = 4
)

// Limits are one route's.
type Limits struct {
	Bytes int64 // before and after decompression
	Batch int   // entries in any of the body's own lists; zero for no limit
}

// Decoder is shared by all of a gateway's requests.
type Decoder struct {
	Patience time.Duration // with a slow body, and with the line for a large one
	large    chan struct{} // a place for each large body under way
}

// NewDecoder returns one with the default patience.
func NewDecoder() *Decoder {
	return &Decoder{Patience: defaultPatience, large: make(chan struct{}, largeBodies)}
}

// Large counts the large bodies under way.
func (d *Decoder) Large() int { return len(d.large) }

// Decode reads a request's body. Error or not, the caller calls done once it has
// finished with the value.
func (d *Decoder) Decode(w http.ResponseWriter, r *http.Request, limits Limits, into any) (done func(), err error) {
	u := &upload{Decoder: d, Limits: limits, request: r, response: w}
	return u.leaveRoom, u.decode(into)
}

// upload is one body on its way in.
type upload struct {
	*Decoder
	Limits
	request  *http.Request
	response http.ResponseWriter
	hasRoom  bool
}

func (u *upload) decode(into any) error {
	body, err := u.read()
	if err != nil {
		return err
	}
	if err := u.checkShape(body); err != nil {
		return err
	}
	if err := json.Unmarshal(body, into); err != nil {
		cause := err.Error()
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			cause = fmt.Sprintf("%q cannot be a JSON %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
		}
		return &api.Error{Code: api.Invalid, Message: "the request's body is not valid: " + cause, Hint: "send JSON as GET /v1/openapi.json describes"}
	}
	return nil
}

func tooLarge(format string, args ...any) error {
	return &api.Error{Code: api.TooLarge, Message: "the request's body " + fmt.Sprintf(format, args...), Hint: "send less in each call"}
}

func (u *upload) read() ([]byte, error) {
	if u.request.Body == nil { // possible in process
		return nil, nil
	}
	limit := u.Bytes
	overLimit := tooLarge("is over the limit of %d MiB", limit>>20)
	if u.request.ContentLength > limit {
		return nil, overLimit
	}
	paced := &pacedReader{from: io.LimitReader(u.request.Body, limit+1), control: http.NewResponseController(u.response), patience: u.Patience, start: time.Now()}
	from, err := decompressed(paced, u.request.Header.Get("Content-Encoding"))
	var body bytes.Buffer
	if err == nil {
		_, err = body.ReadFrom(io.LimitReader(from, Small+1))
	}
	if err == nil && body.Len() > Small && limit > Small {
		if err = u.awaitRoom(); err == nil {
			body.Grow(int(max(u.request.ContentLength, 0)))
			_, err = body.ReadFrom(io.LimitReader(from, limit-Small))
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

// awaitRoom takes one of the places for large bodies, until leaveRoom.
func (u *upload) awaitRoom() error {
	if u.hasRoom {
		return nil
	}
	select {
	case u.large <- struct{}{}:
		u.hasRoom = true
		return nil
	case <-u.request.Context().Done():
	case <-time.After(u.Patience):
	}
	return &api.Error{Code: api.Unavailable, Message: "the gateway is busy with other large uploads", Hint: "try again in a moment", RetryAfter: 5}
}

func (u *upload) leaveRoom() {
	if u.hasRoom {
		<-u.large
	}
}

func (u *upload) checkShape(body []byte) error {
	s, maxValues := shapeOf(body), int(u.Bytes/bytesPerValue)
	switch {
	case s.tooDeep:
		return tooLarge("is nested more than %d deep", maxDepth)
	case s.values > maxValues:
		return tooLarge("has more than %d JSON objects and list entries", maxValues)
	case u.Batch > 0 && s.batch > u.Batch:
		return tooLarge("has a batch of %d and the limit is %d", s.batch, u.Batch)
	case s.values > Small/bytesPerValue:
		return u.awaitRoom()
	}
	return nil
}
