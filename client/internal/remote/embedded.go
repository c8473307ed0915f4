package remote

import (
	"bytes"
	"io"
	"net/http"
)

// Embed returns a connection that calls the handler in this process.
func Embed(handler http.Handler) Conn { return newConn("http://localhost", inProcess{handler}) }

// IsEmbedded reports whether the gateway runs in this process.
func (c Conn) IsEmbedded() bool { return c.client != nil && c.backoff == nil }

type inProcess struct{ handler http.Handler }

func (t inProcess) RoundTrip(req *http.Request) (*http.Response, error) {
	served := req.Clone(req.Context())
	served.RemoteAddr = "127.0.0.1:0"
	w := &recorder{header: http.Header{}, status: http.StatusOK}
	t.handler.ServeHTTP(w, served)
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: w.status, Header: w.header, Body: io.NopCloser(&w.Buffer), Request: req}, req.Body.Close()
}

// recorder spares the binary net/http/httptest, which is for tests.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
