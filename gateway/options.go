package gateway

import (
	"errors"
	"log/slog"
	"net/netip"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/embed"
	"github.com/memo/memo/gateway/internal/payments"
)

// Options configure a gateway.
type Options struct {
	// DB is the path of a SQLite file, which is created if it is missing, or a
	// postgres:// URL.
	DB string
	// Logger gets a line for each request, never with a key or an item's text.
	// Nil discards them.
	Logger *slog.Logger
	// Embeddings adds semantic search, if its URL is set.
	Embeddings Embeddings
	// MustExist refuses to create the database.
	MustExist bool
	// Served refuses a SQLite file in a read-only folder. Others read a copy of it,
	// which a server would never see change.
	Served bool
	// RateLimit is the most requests that a key may make in a minute, across all
	// the database's gateways. Zero is no limit, nor any on the routes that need no key.
	RateLimit int
	// TrustedProxies are believed when X-Forwarded-For says who called them.
	TrustedProxies []netip.Prefix
	// Payments are off if it is nil, and then no account is metered.
	Payments *Payments
	// Advise may give a better hint for a failure, or "". It is for a gateway in its
	// caller's process, since that caller is the operator too.
	Advise func(error) string
}

// ErrReadOnly is in the failure of a write to a database that is read-only.
const ErrReadOnly = database.ErrReadOnly

// Payments let a wallet fund an account of its own, over x402.
type Payments = payments.Settings

// Embeddings names an OpenAI-compatible endpoint. It is sent the text of every
// item, private ones too, and of every search.
type Embeddings struct {
	URL   string `json:"url"` // as in http://localhost:11434/v1
	Model string `json:"model"`
	Key   string `json:"key,omitempty"`
}

func (e Embeddings) client() (*embed.Client, error) {
	if e.URL != "" {
		return embed.New(e.URL, e.Model, e.Key)
	}
	if e.Model != "" {
		return nil, errors.New("an embeddings model needs a URL too, such as http://localhost:11434/v1")
	}
	return nil, nil
}
