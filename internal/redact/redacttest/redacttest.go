// Package redacttest has model-written texts that redaction is scored on. They
// were written without sight of the rules.
//
// The files hold no token, since scanners would report it: a placeholder such
// as «hex:32» is filled in with seeded random characters.
package redacttest

import (
	"bytes"
	"embed"
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

//go:embed testdata
var files embed.FS

// A Case is a text and the secret in it, if it has one.
type Case struct{ Kind, Text, Secret string }

// Sets names the sets. Every case of a set has a secret, or none has.
func Sets() (names []string) {
	entries, _ := files.ReadDir("testdata") // it is embedded
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".jsonl"))
	}
	return names
}

// Load returns a set's cases, filled in from the seed.
func Load(set string, seed uint64) ([]Case, error) {
	data, err := files.ReadFile("testdata/" + set + ".jsonl")
	if err != nil {
		return nil, err
	}
	r := rand.New(rand.NewPCG(seed, 0))
	var cases []Case
	for line := range bytes.Lines(data) {
		var c Case
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, err
		}
		around := []string{c.Text}
		if c.Secret != "" {
			around = strings.Split(c.Text, c.Secret)
		}
		for i := range around {
			around[i] = fill(around[i], r)
		}
		c.Secret = fill(c.Secret, r)
		c.Text = strings.Join(around, c.Secret)
		cases = append(cases, c)
	}
	return cases, nil
}

// Leaks reports whether clean has the secret, or any eight bytes in a row of it
// that the rest of the text has not.
func (c Case) Leaks(clean string) bool {
	rest, size := strings.ReplaceAll(c.Text, c.Secret, "\n"), min(8, len(c.Secret))
	for i := 0; i+size <= len(c.Secret); i++ {
		if part := c.Secret[i : i+size]; strings.Count(clean, part) > strings.Count(rest, part) {
			return true
		}
	}
	return false
}

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	placeholder = regexp.MustCompile(`«(\w+):(\d+)»`)
	alphabets   = map[string]string{
		"digits": digits, "hex": digits + "abcdef", "HEX": digits + "ABCDEF", "lower": lower + digits, "upper": upper + "234567",
		"letters": lower + upper, "alnum": lower + upper + digits, "b64": lower + upper + digits + "+/", "b64url": lower + upper + digits + "-_",
	}
)

func fill(text string, r *rand.Rand) string {
	text = strings.ReplaceAll(text, "«uuid»", "«hex:8»-«hex:4»-4«hex:3»-a«hex:3»-«hex:12»")
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		size, _ := strconv.Atoi(parts[2]) // it is digits
		alphabet, filled := alphabets[parts[1]], make([]byte, size)
		for i := range filled {
			filled[i] = alphabet[r.IntN(len(alphabet))]
		}
		return string(filled)
	})
}
