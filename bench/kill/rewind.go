package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/client"
)

// lostWrites is the most that the gateway takes between a saving and its putting back,
// not counting those that come from outboxes.
const lostWrites = 16

// rewind takes the database back to earlier states, in both ways, while the writers work.
func (t *trial) rewind(ctx context.Context) (err error) {
	for round := 0; err == nil && round < max(t.putBacks, t.restores); round++ {
		if err = ctx.Err(); err == nil && round < t.putBacks {
			err = t.putBack(round)
		}
		if err == nil && round < t.restores {
			err = t.restore(round)
		}
	}
	t.awaitWrites(lostWrites)
	return err
}

// outage stops the gateway between commands, calls do, and lets the writers work offline
// for a moment before it is back.
func (t *trial) outage(do func() error) error {
	t.awaitWrites(lostWrites)
	t.turn.Lock()
	t.server.killGateway()
	err := do()
	if t.turn.Unlock(); err != nil {
		return err
	}
	t.pause()
	t.turn.Lock() // or an offline command might read a copy that another is fetching again
	defer t.turn.Unlock()
	return t.server.serve()
}

// putBack goes behind the gateway's back, as a machine's snapshot or a standby that was
// behind would. Every other time it goes back to the state that it last saved.
func (t *trial) putBack(round int) error {
	live, saved := t.server.folder, filepath.Join(t.dir, "saved")
	replace := func(dir, with string) error {
		return t.outage(func() error {
			return t.server.whileDead(func() error { return errors.Join(os.RemoveAll(dir), execute("cp", "-a", with, dir)) })
		})
	}
	if round%2 == 0 {
		if err := replace(saved, live); err != nil {
			return err
		}
	}
	return replace(live, saved)
}

// restore checks that a deposit, a removal and a revocation outlast the backup that
// was made before them.
func (t *trial) restore(round int) error {
	s, admin, name := t.server, t.machines[len(t.machines)-1], fmt.Sprint("leaver", round)
	backup := filepath.Join(t.dir, fmt.Sprint("backup", round))
	leaver, joinErr := s.join(name)
	payer, err := s.newMachine(fmt.Sprint("payer", round))
	if err := errors.Join(joinErr, err); err != nil {
		return err
	}
	_, wallet := s.chain.NewWallet(10_000_000)
	payer.env = []string{client.WalletVariable + "=" + wallet}
	pay := func() error { return payer.do("init", "--gateway", "http://"+s.address, "--pay", "--usd", "1") }
	var key struct{ ID, Key string }
	var paid, kept client.Status
	if err := errors.Join(
		admin.decode(&key, "key", "create", "--name", name), pay(),
		s.operator().do("gateway", "backup", "--db", s.db, backup),
		admin.do("key", "revoke", key.ID), admin.do("member", "remove", name), pay(), payer.decode(&paid, "status"),
	); err != nil {
		return err
	}
	if err := t.outage(func() error { return s.operator().do("gateway", "restore", "--db", s.db, "--replace", backup) }); err != nil {
		return err
	}
	if err := payer.decode(&kept, "status"); err != nil || kept.Balance == nil || kept.Balance.Amount < paid.Balance.Amount {
		return errors.Join(err, fmt.Errorf("a restore turned the balance %+v into %+v", paid.Balance, kept.Balance))
	}
	revoked := *admin
	revoked.env = []string{"MEMO_GATEWAY_URL=http://" + s.address, "MEMO_API_KEY=" + key.Key}
	for what, m := range map[string]*machine{"a removed member": leaver, "a revoked key": &revoked} {
		if err := m.do("member", "list"); err == nil || !strings.Contains(err.Error(), "key") {
			return errors.Join(err, fmt.Errorf("after a restore, %s is not refused", what))
		}
	}
	return nil
}
