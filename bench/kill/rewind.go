package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/client"
)

// lostWrites is the most that the gateway takes between a saving and its putting back,
// not counting those that come from outboxes.
const lostWrites = 16

// rewind takes the database back to earlier states, in both ways, while the writers work.
func (t *trial) rewind(ctx context.Context) {
	for round := range max(t.putBacks, t.restores) {
		must.Do(ctx.Err())
		if round < t.putBacks {
			t.putBack(round)
		}
		if round < t.restores {
			t.restore(round)
		}
	}
	t.awaitWrites(lostWrites)
}

// outage stops the gateway between commands, calls do, and lets the writers work offline
// for a moment before it is back.
func (t *trial) outage(do func()) {
	t.awaitWrites(lostWrites)
	t.betweenCommands(func() {
		t.server.killGateway()
		do()
	})
	t.pause()
	t.betweenCommands(t.server.serve) // or an offline command might read a copy that another is fetching again
}

// putBack goes behind the gateway's back, as a machine's snapshot or a standby that was
// behind would. Every other time it goes back to the state that it last saved.
func (t *trial) putBack(round int) {
	live, saved := t.server.folder, filepath.Join(t.dir, "saved")
	replace := func(dir, with string) {
		t.outage(func() {
			t.server.whileDead(func() {
				must.Do(os.RemoveAll(dir))
				setup.Tool("cp", "-a", with, dir)
			})
		})
	}
	if round%2 == 0 {
		replace(saved, live)
	}
	replace(live, saved)
}

// restore checks that a deposit, a removal and a revocation outlast the backup that
// was made before them.
func (t *trial) restore(round int) {
	s, admin, name := t.server, t.machines[len(t.machines)-1], fmt.Sprint("leaver", round)
	backup := filepath.Join(t.dir, fmt.Sprint("backup", round))
	leaver, payer := s.join(name), s.newMachine(fmt.Sprint("payer", round))
	_, wallet := s.chain.NewWallet(10_000_000)
	payer.env = []string{client.WalletVariable + "=" + wallet}
	pay := func() { payer.do("init", "--gateway", "http://"+s.address, "--pay", "--usd", "1") }
	var key struct{ ID, Key string }
	admin.decode(&key, "key", "create", "--name", name)
	pay()
	s.operator().do("gateway", "backup", "--db", s.db, backup)
	admin.do("key", "revoke", key.ID)
	admin.do("member", "remove", name)
	pay()
	paid := payer.status().Balance

	t.outage(func() { s.operator().do("gateway", "restore", "--db", s.db, "--replace", backup) })
	kept := payer.status().Balance
	must.Hold(kept != nil && kept.Amount >= paid.Amount, "a restore turned the balance %+v into %+v", paid, kept)
	revoked := *admin
	revoked.env = []string{"MEMO_GATEWAY_URL=http://" + s.address, "MEMO_API_KEY=" + key.Key}
	for what, m := range map[string]*machine{"a removed member": leaver, "a revoked key": &revoked} {
		_, err := process.Output(m.memo("member", "list"))
		must.Hold(err != nil && strings.Contains(err.Error(), "key"), "after a restore, %s is not refused: %v", what, err)
	}
}
