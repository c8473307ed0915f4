// Package wallet makes a wallet's deposits to a gateway. A payment is on disk before
// it is sent, and while it is there no other is signed.
package wallet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/x402"
)

const (
	recordVersion = 1
	depositsRoute = "/v1/deposits"

	// An outcome that is not known is asked for again, for a while.
	pendingPause    = time.Second
	pendingPatience = 20 * time.Second
)

// record is a payment that may not have ended yet.
type record struct {
	Version int          `json:"version"`
	Gateway string       `json:"gateway"`
	Payment x402.Payment `json:"payment"`
}

// Payer is one wallet at one gateway, held by one process.
type Payer struct {
	conn   remote.Conn
	wallet *x402.Wallet
	path   string
	lock   *flock.Flock
}

// Open locks the wallet in memo's folder.
func Open(dir string, conn remote.Conn, signer *x402.Wallet) (*Payer, error) {
	dir = filepath.Join(dir, "payments")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make a folder for payments: %w; set MEMO_HOME to one that you can write", err)
	}
	name := filepath.Join(dir, home.Name(conn.URL, signer.Address.String()))
	p := &Payer{conn: conn, wallet: signer, path: name + ".json", lock: flock.New(name + ".lock")}
	p.conn.Key = ""
	if locked, err := p.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the payments: %w", err)
	} else if !locked {
		return nil, errors.New("another memo is paying this gateway from this wallet, so this one signed nothing; wait for it to end")
	}
	return p, nil
}

// Close leaves the payment on record.
func (p *Payer) Close() { _ = p.lock.Unlock() }

// Forget ends the payment on record, so that the next deposit is a new one.
func (p *Payer) Forget() error {
	if err := os.Remove(p.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Unfinished returns the payment on record, or nil.
func (p *Payer) Unfinished() (*x402.Payment, error) {
	data, err := os.ReadFile(p.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the unfinished payment: %w", err)
	}
	var r record
	err = json.Unmarshal(data, &r)
	if r.Version > recordVersion {
		return nil, fmt.Errorf("a newer memo left an unfinished payment in %s; upgrade memo to finish it", p.path)
	}
	if err == nil {
		_, err = r.Payment.Check()
	}
	if err != nil {
		return nil, fmt.Errorf("the unfinished payment in %s is damaged, so nothing was signed; see with `memo billing` whether it was credited, then delete the file", p.path)
	}
	return &r.Payment, nil
}

// Sign asks for the gateway's offer, and puts a payment of it on record.
func (p *Payer) Sign(ctx context.Context, amount x402.Amount) (*x402.Payment, error) {
	header, err := p.conn.PostWithHeaders(ctx, depositsRoute, nil, api.NewDeposit{USD: amount.Decimal()}, nil)
	if err != nil && header.Get(x402.RequiredHeader) == "" {
		return nil, err
	}
	var payment *x402.Payment
	required, err := x402.Decode[x402.Required](header.Get(x402.RequiredHeader))
	if err == nil {
		payment, err = p.wallet.Pay(required, amount, time.Now())
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was signed, because the gateway's offer is not what you asked for: %w; tell its operator", err)
	}
	data, err := json.MarshalIndent(record{recordVersion, p.conn.URL, *payment}, "", "  ")
	if err == nil {
		err = atomicfile.Write(p.path, append(data, '\n'), 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was paid, because the payment could not be saved first: %w", err)
	}
	return payment, nil
}

// Send has the gateway settle the payment on record. Only a refusal takes it off
// the record.
func (p *Payer) Send(ctx context.Context, payment *x402.Payment) (deposit api.Deposit, err error) {
	header := http.Header{x402.SignatureHeader: {x402.Encode(*payment)}}
	request := api.NewDeposit{USD: payment.Payload.Authorization.Value.Decimal()}
	for deadline := time.Now().Add(pendingPatience); ; {
		_, err = p.conn.PostWithHeaders(ctx, depositsRoute, header, request, &deposit)
		if !remote.Is(err, api.PaymentPending) || time.Now().After(deadline) {
			break
		}
		select {
		case <-ctx.Done():
		case <-time.After(pendingPause):
		}
	}
	switch {
	case remote.Is(err, api.PaymentRefused):
		return deposit, errors.Join(fmt.Errorf("%w\nrunning this again signs a new payment", err), p.Forget())
	case err == nil && deposit.State != api.DepositSettled:
		err = fmt.Errorf("%s does not answer as a memo gateway does", p.conn.URL)
	case err == nil:
		return deposit, nil
	}
	return deposit, fmt.Errorf("%w\nthe signed payment is kept in %s: running this again finishes it, and signs no other", err, p.path)
}
