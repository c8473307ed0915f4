// Release builds the archives and npm packages of the commit that is checked out,
// and their checksums. It publishes nothing.
//
//	go run ./.ci/release FOLDER [TARGET...]
//
// A target is like linux/arm64. With none, it builds all that this system can.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	if len(os.Args) < 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprintln(os.Stderr, "usage: go run ./.ci/release FOLDER [TARGET...]")
		os.Exit(2)
	}
	if err := release(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(out string, names []string) error {
	chosen, err := chooseTargets(names)
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "memo-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	source := filepath.Join(work, "source")
	if err := errors.Join(cloneHead(source), os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	for _, t := range chosen {
		fmt.Fprintln(os.Stderr, "building", t)
		b, err := compile(t, source, filepath.Join(work, t.program()))
		if err == nil {
			err = errors.Join(b.writeArchive(out), b.writePackages(out))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
	}
	return writeChecksums(out)
}

// writeChecksums covers what other runs left in the folder too, since no one
// system can build every target.
func writeChecksums(out string) error {
	entries, err := os.ReadDir(out)
	if err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, entry := range entries {
		switch filepath.Ext(entry.Name()) {
		case ".gz", ".zip", ".tgz":
			content, err := os.ReadFile(filepath.Join(out, entry.Name()))
			if err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), entry.Name())
		}
	}
	fmt.Print(sums.String())
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}
