// Generate reads pieces in base64, one a line, and prints their filter.
// docs/tokens.md gives the whole command.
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
