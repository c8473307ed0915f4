// Command kill checks that no acknowledged write is lost or made twice while
// gateways and clients are killed at random moments. From the repo's root:
//
//	go build -o /tmp/memo ./cmd/memo
//	go run ./bench/kill -memo /tmp/memo [-postgres]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/memo/memo/bench/internal/sandbox"
)

func main() {
	t := trial{postgresScript: ".ci/postgres"}
	flag.StringVar(&t.binary, "memo", "memo", "the binary")
	flag.BoolVar(&t.postgres, "postgres", false, "use a PostgreSQL server of its own, and crash that too")
	flag.IntVar(&t.writers, "writers", 16, "processes that write at once, four to a machine")
	flag.IntVar(&t.kills, "kills", 200, "how often to kill the gateway, and how often a client")
	flag.Uint64Var(&t.seed, "seed", 1, "of what is written, and of when and what to kill")
	flag.Parse()
	t.dir = sandbox.Must(os.MkdirTemp("", "memo-kill"))
	result, err := t.run()
	if fmt.Println(result); err != nil {
		log.Fatalf("%v\nthe files are in %s", err, t.dir)
	}
	sandbox.Check(os.RemoveAll(t.dir))
}
