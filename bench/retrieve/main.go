// Command retrieve measures how often `memo retrieve` finds the code that a question
// is about, and at what cost in tokens.
package main

import (
	"flag"

	"github.com/memo/memo/bench/internal/setup"
)

var (
	budget  = flag.Int("budget", 2000, "tokens for each answer")
	verbose = flag.Bool("v", false, "list each question that is not answered first")
)

func main() { setup.Main(quality) }
