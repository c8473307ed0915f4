package gateway

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
)

// respond writes the result or the error, and returns the error that it wrote.
func (g *Gateway) respond(w http.ResponseWriter, result any, err error) (int, error) {
	var body []byte
	if err == nil {
		body, err = json.Marshal(result)
	}
	status, header := http.StatusOK, w.Header()
	if err != nil {
		refused := *refusal.Of(err)
		if g.advise != nil {
			refused.Hint = cmp.Or(g.advise(err), refused.Hint)
		}
		status = refusal.Status(refused.Code)
		body, _ = json.Marshal(protocol.ErrorBody{Error: &refused}) // strings always encode
		if refused.RetryAfter > 0 {
			header.Set("Retry-After", strconv.Itoa(refused.RetryAfter))
		}
	}
	if status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set(protocol.ProtocolHeader, strconv.Itoa(protocol.Protocol))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller that has gone cannot be told
	return status, err
}
