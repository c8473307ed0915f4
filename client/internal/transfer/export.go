package transfer

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// header is an export's first line. Its count shows a file cut between lines.
type header struct {
	label
	Workspace string `json:"workspace"`
	Items     *int   `json:"items,omitempty"`
}

// entry is each line after the header.
type entry struct {
	workspace.Item
	History []api.Event `json:"history"`
}

// WriteExport writes a workspace's items as JSON lines.
func WriteExport(w io.Writer, workspaceID string, items []protocol.Archived) error {
	UnlinkPrivate(items)
	buffered := bufio.NewWriter(w)
	encoder := newEncoder(buffered)
	if err := encoder.Encode(header{label{exportFormat, version}, workspaceID, new(len(items))}); err != nil {
		return err
	}
	for _, it := range items {
		it.Item.Changed = nil // it is of use only on the gateway that stamped it
		if err := encoder.Encode(entry{it.Item, it.History}); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// ReadExport returns all of an export's items, or an error that names the line.
func ReadExport(r io.Reader) ([]protocol.Archived, error) {
	data, err := readText(r)
	if err != nil {
		return nil, err
	}
	if err := checkKind(data, exportFormat); err != nil {
		return nil, err
	}
	var head *header
	var items []protocol.Archived
	number, last := 0, 0
	for line := range bytes.Lines(data) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		last = number
		if head == nil {
			head = new(header)
			err = cmp.Or(decode(bytes.TrimSpace(line), head), head.check(exportFormat))
		} else {
			items, err = appendEntry(items, bytes.TrimSpace(line))
		}
		if err != nil {
			return nil, problem.Wrap(fmt.Errorf("line %d is damaged: %w", number, err), "mend it, or export again")
		}
	}
	if head.Items != nil && len(items) < *head.Items {
		return nil, problem.Wrap(fmt.Errorf("it is cut short: it ends at line %d, with %d of its %d notes", last, len(items), *head.Items),
			`export again, or if you took lines out, take "items" out of the first`)
	}
	return items, nil
}

func appendEntry(items []protocol.Archived, line []byte) ([]protocol.Archived, error) {
	var e entry
	if err := decode(line, &e); err != nil {
		if firstLabel(line).Format != "" {
			err = errors.New("it is a second header, and a file holds one export")
		}
		return nil, err
	}
	return append(items, protocol.Archived{Item: e.Item, History: e.History}), checkItem(&e.Item)
}

// UnlinkPrivate drops the edges from shared items to private ones, which a restore can
// leave behind and an import refuses.
func UnlinkPrivate(all []protocol.Archived) {
	private := map[string]bool{}
	for _, a := range all {
		private[a.Item.ID] = a.Item.Visibility == workspace.Private
	}
	for i := range all {
		if it := &all[i].Item; !private[it.ID] {
			it.Edges = slices.DeleteFunc(it.Edges, func(edge workspace.Edge) bool { return private[edge.To] })
		}
	}
}
