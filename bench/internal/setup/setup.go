// Package setup gives every benchmark the same flags, and its inputs. Benchmarks
// run from the repo's root; bench/run starts them all.
package setup

import (
	"cmp"
	"errors"
	"flag"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/memo/memo/bench/internal/must"
)

// The flags' values. Main makes the paths absolute.
var (
	Memo    string
	Cache   string
	Quick   bool
	prepare bool
)

// DefaultCache is the folder for inputs, unless -cache names another.
func DefaultCache() string {
	dir, _ := os.UserCacheDir() // with none, the working folder will do
	return filepath.Join(dir, "memo-bench")
}

// Main parses the flags and runs a benchmark.
func Main(run func()) {
	log.SetFlags(log.Ltime)
	flag.StringVar(&Memo, "memo", "", "measure this `binary` (default: the one that bench/run built last)")
	flag.StringVar(&Cache, "cache", DefaultCache(), "keep corpora, truths and peers in this `folder`")
	flag.BoolVar(&Quick, "quick", false, "use small inputs, only to see that the benchmark works")
	flag.BoolVar(&prepare, "prepare", false, "fetch the inputs, and measure nothing")
	flag.Parse()
	err := must.Try(func() {
		Cache = must.Get(filepath.Abs(Cache))
		Memo = must.Get(filepath.Abs(cmp.Or(Memo, filepath.Join(Cache, "bin", "memo"))))
		must.Do(os.MkdirAll(Cache, 0o755))
		run()
	})
	if err != nil && !errors.Is(err, errPrepared) {
		log.Fatal(err)
	}
}

// Parts is Main for a program with several benchmarks, of which its argument names one.
func Parts(parts map[string]func()) {
	Main(func() {
		run := parts[flag.Arg(0)]
		must.Hold(run != nil, "after the flags, name one of %v", slices.Sorted(maps.Keys(parts)))
		run()
	})
}

var errPrepared = errors.New("the inputs are ready")

// Ready says that a benchmark has all its inputs. Under -prepare it ends there.
func Ready() {
	if prepare {
		must.Do(errPrepared)
	}
	_, err := os.Stat(Memo)
	must.Hold(err == nil, "%v; give -memo, or start this with bench/run", err)
}

// Size returns full, or under -quick, quick.
func Size[T any](full, quick T) T {
	if Quick {
		return quick
	}
	return full
}

// Preparing reports whether -prepare was given, for a benchmark that meets its
// inputs one by one.
func Preparing() bool { return prepare }
