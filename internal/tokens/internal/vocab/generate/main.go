// Generate reads pieces in base64, one a line, and prints their filter.
// From bench/tokens, after npm install in bench:
//
//	vocab=../../internal/tokens/internal/vocab
//	node tokenizers.mjs pieces | go run $vocab/generate > filter.bin && mv filter.bin $vocab
package main

import (
	"bufio"
	"encoding/base64"
	"log"
	"os"

	"github.com/memo/memo/internal/tokens/internal/vocab"
)

func main() {
	var pieces []string
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		piece, err := base64.StdEncoding.DecodeString(lines.Text())
		if err != nil {
			log.Fatal(err)
		}
		if len(piece) <= vocab.MaxPiece {
			pieces = append(pieces, string(piece))
		}
	}
	if err := lines.Err(); err != nil || len(pieces) == 0 {
		log.Fatalf("read %d pieces from stdin: %v", len(pieces), err)
	}
	if _, err := os.Stdout.Write(vocab.Build(pieces)); err != nil {
		log.Fatal(err)
	}
}
