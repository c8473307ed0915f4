package main

import (
	"fmt"
	"os"
	"path/filepath"
)

const peerVersion = "1.6.1"

// installPeer finds the peer's own launcher, which spares it npm's wrapper and the
// second start of Node that this costs.
func (b *bench) installPeer() error {
	dir, err := b.cached("codegraph-"+peerVersion, func(dir string) error {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		_, err := tool(dir, "npm", "install", "--prefix", dir, "--ignore-scripts", "@colbymchenry/codegraph@"+peerVersion)
		return err
	})
	if err != nil {
		return err
	}
	found, _ := filepath.Glob(filepath.Join(dir, "node_modules", "@colbymchenry", "codegraph-*", "bin", "codegraph"))
	if len(found) == 0 {
		return fmt.Errorf("npm put no codegraph for this platform in %s; delete that to try again, or pass -peer=false", dir)
	}
	b.peer = found[0]
	return nil
}

// peerIndex is a clone that the peer has indexed.
type peerIndex struct {
	user
	cost cost
	rows string // the file with its graph, as score.mjs reads it
}

// indexByPeer indexes each corpus once in a run: that is most of the run's time.
func (b *bench) indexByPeer(name string) (*peerIndex, error) {
	if index := b.peerIndexes[name]; index != nil {
		return index, nil
	}
	u, err := b.clone(name)
	if err != nil {
		return nil, err
	}
	index := &peerIndex{user: u, rows: filepath.Join(u.home, "graph.jsonl")}
	if index.cost, err = u.run(b.peer, "init", "--yes"); err != nil {
		return nil, err
	}
	b.peerIndexes[name] = index
	db := filepath.Join(u.dir, ".codegraph", "codegraph.db")
	return index, u.save(index.rows, "node", filepath.Join(b.scripts, "codegraph-to-jsonl.mjs"), db)
}
