package remote

import (
	"context"
	"maps"
	"net/http"
	"time"
)

// PostWithHeaders is one try of Post that sends more headers, and returns the
// answer's, even of a refusal.
func (c Conn) PostWithHeaders(ctx context.Context, path string, header http.Header, in, out any) (http.Header, error) {
	req, err := c.request(ctx, http.MethodPost, path, in)
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, header)
	start := time.Now()
	a, err := c.exchange(req)
	if err != nil {
		return nil, c.lost(ctx, err, time.Since(start))
	}
	return a.header, c.decode(a, out)
}
