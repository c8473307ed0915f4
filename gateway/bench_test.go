package gateway_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

const bigRepo = 31_000

func notes(first, count int) []workspace.Item {
	items := make([]workspace.Item, count)
	for i := range items {
		n := first + i
		items[i] = item(fmt.Sprintf("Handler%d retries %d times before it logs the failure", n, n%7), provenBy(filePath(n%500)+"#handle"))
	}
	return items
}

// What every command pays for an embedded gateway.
func BenchmarkOpenReadClose(b *testing.B) {
	ann, _ := team(b)
	id := ann.write(notes(0, 1000)...)[0].Item.ID
	_ = ann.Close()
	for b.Loop() {
		var err error
		if ann.Gateway, err = gateway.Open(b.Context(), gateway.Options{DB: ann.db}); err != nil {
			b.Fatal(err)
		}
		ann.get(id)
		_ = ann.Close()
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, size := range []int{1, protocol.MaxBatch} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			ann, _ := team(b)
			ann.write(notes(0, 1000)...)
			for first := 1000; b.Loop(); first += size {
				ann.write(notes(first, size)...)
			}
		})
	}
}

// timed counts only the gateway's share of a request.
func (u user) timed(b *testing.B, target string, body any) {
	b.StopTimer()
	request := u.request(target, body)
	b.StartTimer()
	if response := u.serve(request); response.Code != http.StatusOK {
		b.Fatal(response.Body)
	}
}

func BenchmarkUploadFacts(b *testing.B) {
	ann, _ := team(b)
	facts := make([]protocol.Fact, protocol.MaxBatch)
	for round := 0; b.Loop(); round++ {
		for i := range facts {
			facts[i] = protocol.Fact{Key: factKey(round, i), Data: make([]byte, 2000)}
		}
		ann.timed(b, "POST W/facts", protocol.FactBatch{Facts: facts})
	}
}

func BenchmarkBigRepo(b *testing.B) {
	ann, _ := team(b)
	files := repoOf(bigRepo)
	ann.sync("first", files)
	b.Run("missing", func(b *testing.B) {
		keys := protocol.FactKeys{Keys: slices.Collect(maps.Values(files))}
		for b.Loop() {
			ann.timed(b, "POST W/facts/missing", keys)
		}
	})
	b.Run("snapshot", func(b *testing.B) {
		body := snapshot("next", files)
		for b.Loop() {
			ann.timed(b, "POST W/snapshots", body)
		}
		var size float64
		if err := ann.sql().QueryRow("SELECT MAX(length(files)) FROM snapshots").Scan(&size); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(size/bigRepo, "stored-B/file")
	})
}
