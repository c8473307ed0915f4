package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// findBundle reads the file that the argument names, or failing that asks the gateway.
func findBundle(c *cli.Context, memo *client.Client) (*api.Bundle, error) {
	ref := c.Args().First()
	file, err := openInput(ref)
	switch {
	case errors.Is(err, fs.ErrNotExist) && workspace.IsIDPrefix(strings.ToLower(strings.TrimSpace(ref))):
		return memo.Bundle(c.Context, ref)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%q is neither a file nor a bundle's id; see `memo cro list`", ref)
	case err != nil:
		return nil, err
	}
	defer func() { _ = file.Close() }()
	b, err := client.ReadBundle(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return b, nil
}

func bundleFileFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "file", Usage: "also write the bundle to `FILE`, to take it to another gateway",
		Action: func(c *cli.Context, name string) error {
			if name == "" || name == "-" {
				return usagef(c, "--file needs a file's name")
			}
			return nil
		},
	}
}

func saveBundle(c *cli.Context, b *api.Bundle) error {
	if !c.IsSet("file") {
		return nil
	}
	var data bytes.Buffer
	if err := client.WriteBundle(&data, b); err != nil {
		return err
	}
	if err := os.WriteFile(c.String("file"), data.Bytes(), 0o600); err != nil {
		return fmt.Errorf("write the bundle: %w", err)
	}
	return nil
}
