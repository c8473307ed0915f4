package gateway_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/internal/x402/x402test"
)

// crasher is a gateway that dies at a chosen step. Every transaction reads the
// clock as it begins, and a gateway keeps nothing between them, so a panic there
// leaves what a killed process would.
type crasher struct {
	*world
	fuse    int // the steps left; it is out when negative
	crashes int
}

func newCrasher(m *market) *crasher {
	c := &crasher{world: m.twin(), fuse: -1}
	c.SetClock(func() time.Time {
		if c.fuse--; c.fuse == -1 {
			c.crashes++
			panic("crash")
		}
		return m.now()
	})
	return c
}

func (c *crasher) reconcile() {
	defer func() { _ = recover() }()
	_ = c.Reconcile(c.t.Context())
}

func onBothDatabases(t *testing.T, test func(t *testing.T, db string)) {
	t.Run("SQLite", func(t *testing.T) { test(t, dbtest.SQLite(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, dbtest.Postgres(t)) })
}

var faults = []x402test.Fault{x402test.None, x402test.Down, x402test.Dropped, x402test.Lost, x402test.Slow, x402test.Refuses, x402test.Overtook}

func TestADepositSurvivesACrashAtEveryStep(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		m := newMarket(t, db, nil)
		u, wallet := m.customer(dollar)
		c := newCrasher(m)
		for _, fault := range faults {
			for step := 0; c.fuse < 0; step++ {
				m.network.Fail(fault)
				c.fuse = step
				c.present(m.sign(wallet, 1000))
				m.network.Fail(x402test.None)
				m.reconcileAfter(time.Minute)
				equal(t, fmt.Sprintf("the balance after %q and a crash at step %d", fault, step), u.books().Amount, int64(m.network.Received()))
			}
			c.fuse = -1
		}
		equal(t, "enough crashes", c.crashes > 5*len(faults), true)
	})
}

// errand is a call that is tried until it is answered, and then some more.
type errand struct {
	send  func(*world) *httptest.ResponseRecorder
	price int64
	done  bool
}

func randomErrand(random *rand.Rand, m *market, u user, wallet *x402.Wallet, n int) *errand {
	name := fmt.Sprint("errand ", n)
	request := func(price int64, target string, body any) *errand {
		return &errand{price: price, send: func(w *world) *httptest.ResponseRecorder { return w.serve(u.request(target, body)) }}
	}
	switch random.IntN(7) {
	case 0:
		return request(2*prices.Write, "POST W/items", batch(item(name), item(name+" too")))
	case 1:
		return request(prices.Search, "POST W/search", protocol.Search{Query: "errand", Operation: name})
	case 2:
		return request(prices.Lens, "POST W/candidates", protocol.Gather{Task: name, Operation: name})
	case 3:
		return request(prices.Sync, "POST W/snapshots", snapshot(name, nil))
	case 4:
		return request(0, "POST W/search", protocol.Search{Limit: -1, Operation: name})
	}
	payment := m.sign(wallet, x402.Amount(100+random.IntN(12_000)))
	return &errand{send: func(w *world) *httptest.ResponseRecorder { return w.present(payment) }}
}

func TestDepositsMinusChargesIsTheBalanceThroughAnyCrashes(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			onBothDatabases(t, func(t *testing.T, db string) { keepBooks(t, db, rand.New(rand.NewPCG(seed, 402))) })
		})
	}
}

func keepBooks(t *testing.T, db string, random *rand.Rand) {
	m := newMarket(t, db, nil)
	u, wallet := m.customer(5000)
	gateways := []*crasher{newCrasher(m), newCrasher(m)}
	var errands []*errand
	var earned int64
	unpaid := 0
	for n := range 300 {
		if len(errands) == 0 || random.IntN(3) == 0 {
			errands = append(errands, randomErrand(random, m, u, wallet, n))
		}
		g, e := gateways[random.IntN(2)], errands[len(errands)-1-random.IntN(min(len(errands), 6))]
		m.network.Fail(faults[random.IntN(len(faults))])
		m.wait(time.Duration(random.IntN(20)) * time.Second)
		if g.fuse = random.IntN(12); random.IntN(5) == 0 {
			g.reconcile()
		} else if code := e.send(g.world).Code; code == http.StatusOK && !e.done {
			e.done, earned = true, earned+e.price
		} else if code == http.StatusPaymentRequired && e.price > 0 {
			unpaid++
		}
		if b := u.books(); b.Charged != earned || b.Deposited > int64(m.network.Received()) {
			t.Fatalf("step %d: %+v, with %d earned and %d received", n, b, earned, m.network.Received())
		}
	}
	m.network.Fail(x402test.None)
	m.reconcileAfter(2 * time.Hour)
	b := u.books()
	equal(t, "balance", b.Amount, int64(m.network.Received())-earned)
	equal(t, "pending", b.Pending, nil)
	if crashes := gateways[0].crashes + gateways[1].crashes; crashes < 30 || unpaid == 0 || earned < 20_000 {
		t.Errorf("the run was too tame: %d crashes, %d calls unpaid, %d earned", crashes, unpaid, earned)
	}
}

func TestWithoutANodeACrashNeverWritesOffMoneyThatMoved(t *testing.T) {
	m := newMarket(t, dbtest.New(t), withoutNode)
	c, wallet := newCrasher(m), m.wallet()
	for _, fault := range []x402test.Fault{x402test.None, x402test.Dropped, x402test.Lost, x402test.Slow} {
		for step := 0; c.fuse < 0; step++ {
			before, payment := m.network.Received(), m.sign(wallet, 1000)
			m.network.Fail(fault)
			c.fuse = step
			c.present(payment)
			m.network.Fail(x402test.None)
			m.reconcileAfter(time.Minute)
			m.wait(time.Hour)
			refused := errorCode(t, m.present(payment)) == api.PaymentRefused
			equal(t, fmt.Sprintf("refused, after %q and a crash at step %d", fault, step), refused, m.network.Received() == before)
		}
		c.fuse = -1
	}
}
