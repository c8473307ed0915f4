// Retrieve measures how often `memo retrieve` finds the code that a question is
// about, and at what cost in tokens.
package main

import (
	"flag"
	"log"
)

func main() {
	memo := flag.String("memo", "memo", "the binary to measure")
	budget := flag.Int("budget", 2000, "tokens for each answer")
	verbose := flag.Bool("v", false, "print each question that is not answered first")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name the folder of the corpora")
	}
	if err := reportQuality(*memo, flag.Arg(0), *budget, *verbose); err != nil {
		log.Fatal(err)
	}
}
