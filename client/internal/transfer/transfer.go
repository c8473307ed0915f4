// Package transfer carries notes between workspaces. It reads and writes exports and
// bundles, and proves a bundle's evidence again in the checkout that it arrives in.
package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/textfile"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

const (
	exportFormat = "memo-export"
	bundleFormat = "memo-bundle"
	version      = 1
)

// label opens both kinds of file.
type label struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

func (l label) check(want string) error {
	switch {
	case l.Format == want && l.Version > version:
		return problem.Wrap(fmt.Errorf("it has version %d, and this memo reads version %d", l.Version, version), "upgrade memo")
	case l.Format == want && l.Version > 0:
		return nil
	case l.Format == want:
		return problem.New("its version is missing, or not a whole number", "get a fresh copy")
	case l.Format == bundleFormat:
		return problem.New("it is a bundle", "use `memo cro import`")
	case l.Format == exportFormat:
		return problem.New("it is a workspace's export", "use `memo import`")
	case want == bundleFormat:
		return errors.New("it is not a bundle, as `memo cro export --file` writes them")
	}
	return problem.New("line 1 is not the header that `memo export` writes", "for notes of your own making, use `memo note --jsonl`")
}

// firstLabel is zero unless the data opens with a whole JSON object.
func firstLabel(data []byte) (l label) {
	_ = json.NewDecoder(bytes.NewReader(data)).Decode(&l)
	return l
}

// checkKind lets a file pass that names the format and does not parse, so that
// its reader says where the damage is.
func checkKind(data []byte, want string) error {
	l := firstLabel(data)
	if l.Format == "" && bytes.Contains(data, []byte(`"`+want+`"`)) {
		return nil
	}
	return l.check(want)
}

// maxFile is the most that a gateway takes in one import.
const maxFile = 128 << 20

// readText honours a byte order mark, which PowerShell's redirection adds.
func readText(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(textfile.NewReader(r), maxFile+1))
	switch {
	case err != nil:
	case len(data) > maxFile:
		err = problem.Wrap(fmt.Errorf(`it is over %d MiB`, maxFile>>20), `split an export between lines, giving each part the first line without its "items"`)
	case len(bytes.TrimSpace(data)) == 0:
		err = errors.New("it is empty")
	}
	return data, err
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(textfmt.EscapeHidden(w))
	encoder.SetEscapeHTML(false)
	return encoder
}

// decode reads exactly one value. It refuses a field that it does not know, which
// would otherwise be lost in silence.
func decode(data []byte, value any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(value)
	badTime, isTime := errors.AsType[*time.ParseError](err)
	switch mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is cut short")
	case !utf8.Valid(data):
		return errors.New("it is not UTF-8")
	case isMismatch && mismatch.Field == "":
		return errors.New("it is not a JSON object")
	case isMismatch:
		return fmt.Errorf("%q cannot be a JSON %s", mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:], mismatch.Value)
	case isTime:
		return fmt.Errorf("%q is not a time such as 2026-01-31T09:30:00Z", badTime.Value)
	case err != nil && strings.HasPrefix(err.Error(), "json: unknown field"):
		return fmt.Errorf("it has an %s (if a newer memo wrote it, upgrade)", strings.TrimPrefix(err.Error(), "json: "))
	case err != nil:
		return err
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return errors.New("there is more after its closing brace")
	}
	return nil
}

// checkItem fills in no defaults, or a lost field could share a private item.
func checkItem(it *workspace.Item) error {
	for _, id := range it.Cites() {
		if !workspace.IsID(id) && it.Gate != workspace.GateRejected { // which may be why it was rejected
			return fmt.Errorf("the evidence item:%s needs the note's whole id", id)
		}
	}
	return it.Validate()
}
