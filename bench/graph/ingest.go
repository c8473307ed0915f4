package main

import (
	"cmp"
	"fmt"
	"slices"
)

// editedFile is a module of effect of middling size, which much else imports.
const editedFile = "src/Duration.ts"

// synced is what `memo sync --json` prints.
type synced struct {
	Files, Parsed int
}

// initAfresh runs init in a clone as someone who has never run memo.
func (b *bench) initAfresh(clone user) (user, cost, error) {
	u, err := b.newUser(clone.dir)
	if err != nil {
		return u, cost{}, err
	}
	c, err := u.run(b.memo, "init", "--local")
	return u, c, err
}

func (b *bench) coldInit(t *table) error {
	for _, name := range []string{"effect", "big"} {
		clone, err := b.clone(name)
		if err != nil {
			return err
		}
		var memo, bare cost
		var peak int64
		for range b.rounds {
			parse, parseErr := clone.bareParse()
			_, c, err := b.initAfresh(clone)
			if err := cmp.Or(parseErr, err); err != nil {
				return err
			}
			bare.best(parse)
			memo.best(c)
			peak = max(peak, c.memory)
		}
		t.atMost("Cold `init`, "+name, memo, "bare parse", bare, 3)
		peerMemory := ""
		if b.peer != "" {
			index, err := b.indexByPeer(name)
			if err != nil {
				return err
			}
			t.faster("Cold `init`, "+name, memo, index.cost, 6)
			peerMemory = "codegraph: " + megabytes(index.cost.memory)
		}
		if name == "effect" {
			t.add("Peak memory of `init`, effect", megabytes(peak), peerMemory, "", "under 300 MB", yesOrNo(peak < 300e6))
		}
	}
	return nil
}

func (b *bench) syncs(t *table) error {
	clone, err := b.clone("effect")
	if err != nil {
		return err
	}
	u, _, err := b.initAfresh(clone)
	if err != nil {
		return err
	}
	for _, rows := range []func(*table, user) error{b.syncOneFile, b.syncNothing, b.syncSwitched} {
		if err := rows(t, u); err != nil {
			return err
		}
	}
	return nil
}

// sync fails unless it parses exactly that many files.
func (b *bench) sync(u user, wantParsed int) (cost, error) {
	var done synced
	c, err := u.decode(&done, b.memo, "sync", "--json")
	if err == nil && done.Parsed != wantParsed {
		err = fmt.Errorf("sync parsed %d files, and should have parsed %d", done.Parsed, wantParsed)
	}
	return c, err
}

func (u user) commitFunction(name string) error {
	if err := u.addFunction(editedFile, name); err != nil {
		return err
	}
	return u.git("commit", "-qm", "Add "+name, editedFile)
}

func (b *bench) syncOneFile(t *table, u user) error {
	const row = "`sync` after a one-file commit, effect"
	var memo, peer cost
	for round := range b.rounds {
		name := fmt.Sprint("added", round)
		if err := u.commitFunction(name); err != nil {
			return err
		}
		c, err := b.sync(u, 1)
		if err != nil {
			return err
		}
		if memo.best(c); b.peer != "" {
			if c, err = b.syncPeer(name); err != nil {
				return err
			}
			peer.best(c)
		}
	}
	if b.peer == "" {
		t.add(row, memo.String(), "", "", "", "")
	} else {
		t.faster(row, memo, peer, 10)
	}
	return nil
}

func (b *bench) syncPeer(function string) (cost, error) {
	index, err := b.indexByPeer("effect")
	if err != nil {
		return cost{}, err
	}
	if err := index.commitFunction(function); err != nil {
		return cost{}, err
	}
	return index.run(b.peer, "sync")
}

func (b *bench) syncNothing(t *table, u user) error {
	var memo, startUp cost
	for range 10 * b.rounds {
		version, versionErr := u.run(b.memo, "--version")
		c, err := b.sync(u, 0)
		if err := cmp.Or(versionErr, err); err != nil {
			return err
		}
		startUp.best(version)
		memo.best(c)
	}
	t.atMost("`sync` with nothing new", memo, "`memo --version`", startUp, 2)
	return nil
}

func (b *bench) syncSwitched(t *table, u user) error {
	if err := u.git("branch", "earlier", "HEAD~"); err != nil {
		return err
	}
	var memo cost
	parsed := 0
	for _, branch := range slices.Repeat([]string{"earlier", "main"}, b.rounds) {
		if err := u.git("switch", "-q", branch); err != nil {
			return err
		}
		var done synced
		c, err := u.decode(&done, b.memo, "sync", "--json")
		if err != nil {
			return err
		}
		memo.best(c)
		parsed += done.Parsed
	}
	t.add("`sync` back on a synced branch", fmt.Sprintf("%s, %d files parsed", memo, parsed), "", "", "no parsing", yesOrNo(parsed == 0))
	return nil
}
