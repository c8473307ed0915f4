package client

import (
	"context"
	"errors"
	"fmt"
	"path"
)

var errNoClone = errors.New("the workspace is open without a clone, so there are no files to read")

// ReadFile returns a file of the work tree, by its path from the repo's root. The
// path may come from a model: as with evidence, only a regular file inside the
// repo that git does not ignore can be read.
func (c *Client) ReadFile(ctx context.Context, name string) ([]byte, error) {
	v, err := c.fileView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	content, err := v.checkout.Read(path.Clean(name))
	if err != nil {
		return nil, fmt.Errorf("cannot read %q: %w", name, err)
	}
	return content, nil
}

// Files lists, in order, the work tree's files that git does not ignore.
func (c *Client) Files(ctx context.Context) ([]string, error) {
	v, err := c.fileView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return v.checkout.Paths(), nil
}

func (s *session) fileView(ctx context.Context) (*view, error) {
	if s.repo == nil {
		return nil, errNoClone
	}
	return s.localView(ctx)
}
