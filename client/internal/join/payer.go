package join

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
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
)

const (
	paymentVersion = 1

	// An outcome that is not known is asked for again, for a while.
	pendingPause   = time.Second
	pendingTimeout = 20 * time.Second
)

// savedPayment is a payment that may not have ended yet.
type savedPayment struct {
	Version int          `json:"version"`
	Gateway string       `json:"gateway"`
	Payment x402.Payment `json:"payment"`
}

// payer makes one wallet's deposits to one gateway. A payment is on disk before it is
// sent, and while it is there no other is signed.
type payer struct {
	conn   remote.Conn
	wallet *x402.Wallet
	path   string
	lock   *flock.Flock
}

// openPayer locks the wallet against other processes.
func openPayer(folder home.Folder, conn remote.Conn, signer *x402.Wallet) (*payer, error) {
	address := signer.Address.String()
	p := &payer{conn: conn, wallet: signer, path: folder.Payment(conn.URL, address), lock: flock.New(folder.PaymentLock(conn.URL, address))}
	if err := os.MkdirAll(filepath.Dir(p.path), 0o700); err != nil {
		return nil, problem.Wrap(fmt.Errorf("make a folder for payments: %w", err), "set MEMO_HOME to one that you can write")
	}
	p.conn.Key = ""
	if locked, err := p.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the payments: %w", err)
	} else if !locked {
		return nil, problem.New("another memo is paying this gateway from this wallet, so this one signed nothing", "wait for it to end")
	}
	return p, nil
}

// close leaves the payment on record.
func (p *payer) close() {
	if p != nil {
		_ = p.lock.Unlock()
	}
}

// forget ends the payment on record, so that the next deposit is a new one.
func (p *payer) forget() error { return os.RemoveAll(p.path) }

// unfinished returns the payment on record, or nil.
func (p *payer) unfinished() (*x402.Payment, error) {
	data, err := os.ReadFile(p.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the unfinished payment: %w", err)
	}
	var r savedPayment
	err = json.Unmarshal(data, &r)
	if r.Version > paymentVersion {
		return nil, problem.Wrap(fmt.Errorf("a newer memo left an unfinished payment in %s", p.path), "upgrade memo to finish it")
	}
	if err == nil {
		_, err = r.Payment.Check()
	}
	if err != nil {
		return nil, problem.Wrap(fmt.Errorf("the unfinished payment in %s is damaged, so nothing was signed", p.path), "see with `memo billing` whether it was credited, then delete the file")
	}
	return &r.Payment, nil
}

// sign asks for the gateway's offer, and puts a payment of it on record.
func (p *payer) sign(ctx context.Context, amount x402.Amount) (*x402.Payment, error) {
	_, header, err := p.conn.Deposit(ctx, nil, protocol.NewDeposit{USD: amount.Decimal()})
	if err != nil && header.Get(x402.RequiredHeader) == "" {
		return nil, err
	}
	var payment *x402.Payment
	required, err := x402.Decode[x402.Required](header.Get(x402.RequiredHeader))
	if err == nil {
		payment, err = p.wallet.Pay(required, amount, time.Now())
	}
	if err != nil {
		return nil, problem.Wrap(fmt.Errorf("nothing was signed, because the gateway's offer is not what you asked for: %w", err), "tell its operator")
	}
	data, err := json.MarshalIndent(savedPayment{paymentVersion, p.conn.URL, *payment}, "", "  ")
	if err == nil {
		err = atomicfile.Write(p.path, append(data, '\n'), 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was paid, because the payment could not be saved first: %w", err)
	}
	return payment, nil
}

// send has the gateway settle the payment on record. Only a refusal takes it off
// the record.
func (p *payer) send(ctx context.Context, payment *x402.Payment) (deposit api.Deposit, err error) {
	header := http.Header{x402.SignatureHeader: {x402.Encode(*payment)}}
	request := protocol.NewDeposit{USD: payment.Payload.Authorization.Value.Decimal()}
	for deadline := time.Now().Add(pendingTimeout); ; {
		deposit, _, err = p.conn.Deposit(ctx, header, request)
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
		return deposit, errors.Join(fmt.Errorf("%w\nrunning this again signs a new payment", err), p.forget())
	case err == nil && deposit.State != api.DepositSettled:
		err = fmt.Errorf("%s does not answer as a memo gateway does", p.conn.URL)
	case err == nil:
		return deposit, nil
	}
	return deposit, fmt.Errorf("%w\nthe signed payment is kept in %s: running this again finishes it, and signs no other", err, p.path)
}
