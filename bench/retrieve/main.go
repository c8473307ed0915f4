// Retrieve measures retrieval on real code. docs/retrieval.md has the figures.
//
//	retrieve CORPORA            hit rate and tokens, on the corpora in that folder
//	retrieve -ask CORPUS QUERY… the answers themselves
package main

import (
	"flag"
	"fmt"
	"log"
)

func main() {
	budget := flag.Int("budget", 2000, "tokens for each answer")
	ask := flag.Bool("ask", false, "print the answers to the queries that follow the corpus")
	verbose := flag.Bool("v", false, "print each question that is not answered first")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name the folder of the corpora; see docs/retrieval.md")
	}
	if !*ask {
		if err := reportQuality(flag.Arg(0), *budget, *verbose); err != nil {
			log.Fatal(err)
		}
		return
	}
	c, err := readCorpus(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	index := c.index()
	for _, query := range flag.Args()[1:] {
		result := index.Retrieve(c.request(query, *budget))
		fmt.Printf(">>> %s (%d tokens)\n%s\n", query, result.Tokens, result.Text)
	}
}
