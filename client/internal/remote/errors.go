package remote

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
)

// ErrUnreachable means that no gateway answered. Something else may have, such as
// a proxy or a hotel's sign-in page.
const ErrUnreachable = problem.Sentinel("cannot reach the gateway")

// Is reports whether err is the gateway's refusal with that code.
func Is(err error, code api.ErrorCode) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	return ok && refusal.Code == code
}

// IsTemporary reports whether err means that the gateway serves no calls just now.
func IsTemporary(err error) bool {
	return errors.Is(err, ErrUnreachable) || Is(err, api.Unavailable) || Is(err, api.RateLimited) || Is(err, api.Internal)
}

func (c Conn) unreachable(cause, fix string) error {
	return &problem.Error{Cause: fmt.Errorf("%w at %s: %s", ErrUnreachable, c.URL, cause), Fix: fix}
}

func (c Conn) notAGateway() error {
	return c.unreachable("that address does not answer as a memo gateway does", "check the URL")
}

// explain describes a network failure to the user.
func explain(err error) (cause, fix string) {
	fix = "check the URL and that `memo gateway serve` is running there"
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		fix = "add its certificate authority to the system's, or name it in SSL_CERT_FILE"
	}
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	if inner, ok := errors.AsType[*os.SyscallError](err); ok {
		err = inner.Err // what wraps it repeats the address
	} else if inner, ok := errors.AsType[*net.DNSError](err); ok && inner.IsNotFound {
		return "no such host", fix
	}
	return err.Error(), fix
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

func (c Conn) decode(a *answer, out any) error {
	if a.status < http.StatusMultipleChoices {
		if out == nil && json.Valid(a.body) || json.Unmarshal(a.body, out) == nil {
			return nil
		}
		return c.notAGateway()
	}
	var refusal protocol.ErrorBody
	switch {
	case json.Unmarshal(a.body, &refusal) == nil && refusal.Error != nil && refusal.Error.Code != "":
		return refusal.Error
	case a.status == http.StatusRequestEntityTooLarge:
		return &api.Error{Code: api.TooLarge, Message: "a proxy in front of " + c.URL + " found the request too large", Hint: "ask its operator to raise the limit"}
	case a.status >= http.StatusInternalServerError, a.status == http.StatusTooManyRequests:
		return c.unreachable(fmt.Sprint("HTTP ", a.status), "try again, or ask its operator")
	case a.status < http.StatusBadRequest:
		return c.unreachable(fmt.Sprintf("that address redirects to %q, and memo sends a key to one address only", a.header.Get("Location")), "use the gateway's own URL")
	case bytes.Contains(a.body, []byte("HTTPS")):
		return c.unreachable("it expects TLS", "use https:// in the URL")
	}
	return c.unreachable(fmt.Sprintf("that address answered HTTP %d, and not as a memo gateway does", a.status), "check the URL")
}
