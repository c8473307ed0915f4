package gateway

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
)

// respond writes the result or the error, and returns the error that it wrote.
func respond(w http.ResponseWriter, result any, err error) (int, error) {
	var body []byte
	if err == nil {
		body, err = json.Marshal(result)
	}
	status, header := http.StatusOK, w.Header()
	if err != nil {
		refusal := asRefusal(err)
		status = statusOf(refusal.Code)
		body, _ = json.Marshal(api.ErrorBody{Error: refusal}) // strings always encode
		if refusal.RetryAfter > 0 {
			header.Set("Retry-After", strconv.Itoa(refusal.RetryAfter))
		}
	}
	if status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set(api.ProtocolHeader, strconv.Itoa(api.Protocol))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller that has gone cannot be told
	return status, err
}

// asRefusal keeps a failure's cause, such as a full disk, because with an
// embedded gateway the caller is the operator.
func asRefusal(err error) *api.Error {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal
	}
	if errors.Is(err, database.ErrUnavailable) { // the cause names hosts and users, so only the log has it
		return &api.Error{Code: api.Unavailable, Message: "the gateway's database is away or busy", Hint: "try again in a moment", RetryAfter: 1}
	}
	return &api.Error{Code: api.Internal, Message: "the gateway failed: " + err.Error(), Hint: "try again, and check its database and log if it goes on"}
}

func statusOf(code api.ErrorCode) int {
	switch code {
	case api.Invalid:
		return http.StatusBadRequest
	case api.Unauthorized:
		return http.StatusUnauthorized
	case api.PaymentRequired, api.PaymentRefused:
		return http.StatusPaymentRequired
	case api.Forbidden, api.BadCode:
		return http.StatusForbidden
	case api.NotFound, api.NoWorkspace, api.NoPayments:
		return http.StatusNotFound
	case api.WrongMethod:
		return http.StatusMethodNotAllowed
	case api.Ambiguous, api.Conflict, api.AlreadyBound, api.Rebound:
		return http.StatusConflict
	case api.TooSlow:
		return http.StatusRequestTimeout
	case api.Deleted:
		return http.StatusGone
	case api.Unavailable, api.FacilitatorDown, api.PaymentPending:
		return http.StatusServiceUnavailable
	case api.TooLarge:
		return http.StatusRequestEntityTooLarge
	case api.UpgradeRequired:
		return http.StatusUpgradeRequired
	case api.RateLimited:
		return http.StatusTooManyRequests
	default:
		return http.StatusInternalServerError
	}
}
