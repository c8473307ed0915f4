package textfile_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/memo/memo/internal/textfile"
)

// saved holds "é€\r\n", and then "é€!\r\n", as editors save them.
var saved = map[string][2]string{
	"UTF-8":             {"é€\r\n", "é€!\r\n"},
	"UTF-8 with a mark": {"\xef\xbb\xbfé€\r\n", "\xef\xbb\xbfé€!\r\n"},
	"UTF-16LE":          {"\xff\xfe\xe9\x00\xac\x20\r\x00\n\x00", "\xff\xfe\xe9\x00\xac\x20!\x00\r\x00\n\x00"},
	"UTF-16BE":          {"\xfe\xff\x00\xe9\x20\xac\x00\r\x00\n", "\xfe\xff\x00\xe9\x20\xac\x00!\x00\r\x00\n"},
	"Windows-1252":      {"\xe9\x80\r\n", "\xe9\x80!\r\n"},
}

func TestEveryEncodingReadsTheSameAndSurvivesAnEdit(t *testing.T) {
	for name, files := range saved {
		file := []byte(files[0])
		if got := string(textfile.Decode(file)); got != "é€\r\n" {
			t.Errorf("%s decodes to %q", name, got)
		}
		if got := textfile.Text(file); got != "é€\n" {
			t.Errorf("%s has the text %q", name, got)
		}
		if got, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(file))); name != "Windows-1252" && string(got) != "é€\r\n" {
			t.Errorf("%s streams as %q", name, got)
		}
		if got, err := textfile.Encode([]byte("é€!\r\n"), file); err != nil || string(got) != files[1] {
			t.Errorf("%s is saved as %q, %v", name, got, err)
		}
	}
}

func TestATextThatItsFileCannotHoldIsRefused(t *testing.T) {
	if got, err := textfile.Encode([]byte("日本"), []byte("\xe9")); !errors.Is(err, textfile.ErrEncoding) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSavingAnUneditedTextNeverChangesTheFile(t *testing.T) {
	pieces := []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff", "a", "\x00", "é", "\xe9", "\x81", "\xd8", "\r\n"}
	random, kept := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		var file strings.Builder
		for range random.IntN(6) {
			file.WriteString(pieces[random.IntN(len(pieces))])
		}
		original := []byte(file.String())
		again, err := textfile.Encode(textfile.Decode(original), original)
		if err != nil {
			continue
		}
		if kept++; !bytes.Equal(again, original) {
			t.Fatalf("%q became %q", original, again)
		}
	}
	if kept < 2500 {
		t.Errorf("only %d files could be saved", kept)
	}
}
