package transfer

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/workspace"
)

type bundleFile struct {
	label
	SHA256 string          `json:"sha256"`
	Bundle json.RawMessage `json:"bundle"`
}

// checksum hashes the JSON with its keys sorted and no spacing, so that new line
// ends or another indent are not damage.
func checksum(data []byte) (string, error) {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return "", err
	}
	canonical, err := json.Marshal(value)
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:]), err
}

// WriteBundle writes a bundle as one JSON object.
func WriteBundle(w io.Writer, b *api.Bundle) error {
	var body bytes.Buffer
	if err := newEncoder(&body).Encode(b); err != nil {
		return err
	}
	sum, err := checksum(body.Bytes())
	if err != nil {
		return err
	}
	encoder := newEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(bundleFile{label{bundleFormat, version}, sum, body.Bytes()})
}

// ReadBundle returns the bundle in a file, if it is as it was written.
func ReadBundle(r io.Reader) (*api.Bundle, error) {
	data, err := readText(r)
	if err != nil {
		return nil, err
	}
	if err := checkKind(data, bundleFormat); err != nil {
		return nil, err
	}
	b, err := parseBundle(data)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")), err)
	}
	if err != nil {
		return nil, problem.Wrap(fmt.Errorf("the bundle is damaged: %w", err), "get a fresh copy")
	}
	return b, nil
}

func parseBundle(data []byte) (*api.Bundle, error) {
	var file bundleFile
	if err := decode(data, &file); err != nil {
		return nil, err
	}
	if sum, err := checksum(file.Bundle); err != nil || sum != file.SHA256 {
		return nil, errors.New("its checksum does not match its contents")
	}
	var b api.Bundle
	if err := decode(file.Bundle, &b); err != nil {
		return nil, err
	}
	if err := file.check(bundleFormat); err != nil {
		return nil, err
	}
	if !workspace.IsID(b.ID) || b.Workspace == "" {
		return nil, errors.New("it does not say where it came from")
	}
	for i := range b.Contents {
		if err := checkItem(&b.Contents[i]); err != nil {
			return nil, fmt.Errorf("note %d: %w", i+1, err)
		}
	}
	return &b, nil
}
