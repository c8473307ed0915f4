package home

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"syscall"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/textfile"
)

const configVersion = 1

// Config is config.json. What it does not name, such as the settings of other
// packages, is kept as it was.
type Config struct {
	Version int `json:"version"`
	// Gateway is the one last joined, which a new clone of the team's takes.
	Gateway  string             `json:"gateway"`
	Gateways map[string]Gateway `json:"gateways"` // by URL
	Clones   map[string]Clone   `json:"clones"`   // by git common directory
	// Unjoined has, likewise, the clones that were opened for their note files with no init.
	Unjoined map[string]Clone `json:"unjoined"`

	path string
	rest map[string]json.RawMessage
}

// Gateway holds the keys that one gateway issued.
type Gateway struct {
	Member string            `json:"member"` // who a new clone acts as
	Keys   map[string]string `json:"keys"`   // by member id
	// AllowHTTP is the user's consent to sending them over plain HTTP.
	AllowHTTP bool `json:"allow_http,omitempty"`
}

// Clone is where one clone's memory lives.
type Clone struct {
	Place
	// Origin stands for the remote as it was spelled, if that is not the repo's key.
	Origin  string   `json:"origin,omitempty"`
	Commit  string   `json:"commit,omitempty"` // tells this clone from a later one in the same folder
	Include []string `json:"include,omitempty"`
	// InRepo is the user's choice to write shared notes to files of the repo.
	InRepo bool `json:"in_repo,omitempty"`
	// Former is the workspace that it used before, whose items it may bring along.
	Former *Place `json:"former,omitempty"`
	// Left is set by uninit. The entry stays so that init finds the workspace of a
	// repo without a remote again.
	Left bool `json:"left,omitempty"`
}

// Place is a workspace, with the identity and repo key used in it.
type Place struct {
	Gateway   string `json:"gateway"`
	Member    string `json:"member,omitempty"`
	Workspace string `json:"workspace"`
	Repo      string `json:"repo"`
}

// Load reads the config in memo's folder. A missing one is empty.
func Load(dir string) (*Config, error) {
	c := &Config{path: Folder(dir).Config()}
	data, err := os.ReadFile(c.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("read the config: %w", err)
	}
	if data = textfile.Decode(data); len(bytes.TrimSpace(data)) > 0 {
		if err := json.Unmarshal(data, &c.rest); err != nil {
			return nil, c.broken(data, err)
		}
		if err := json.Unmarshal(data, c); err != nil && c.Version <= configVersion {
			return nil, c.broken(data, err)
		}
	}
	if c.Version > configVersion {
		return nil, problem.New(c.path+" was written by a newer memo", "upgrade memo to use it")
	}
	if c.Gateways == nil {
		c.Gateways = map[string]Gateway{}
	}
	if c.Clones == nil {
		c.Clones = map[string]Clone{}
	}
	if c.Unjoined == nil {
		c.Unjoined = map[string]Clone{}
	}
	return c, nil
}

func (c *Config) broken(data []byte, err error) error {
	cause := err.Error()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		cause = fmt.Sprintf("line %d: %v (it must be plain UTF-8 JSON, with no comments or trailing commas)", line, err)
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		cause = fmt.Sprintf("%q cannot be a JSON %s", mismatch.Field, mismatch.Value)
		if mismatch.Field == "" {
			cause = "it must hold a JSON object"
		}
	}
	return problem.New(c.path+" is broken: "+cause, "mend it by hand, since it may hold your keys")
}

// Setting decodes the top-level field of that name into value, if it is there.
func (c *Config) Setting(name string, value any) error {
	raw, ok := c.rest[name]
	if !ok {
		return nil
	}
	err := json.Unmarshal(raw, value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // its own words name Go's types
		subject := "it"
		if mismatch.Field != "" {
			subject = strconv.Quote(mismatch.Field)
		}
		err = fmt.Errorf("%s must be %s, not a JSON %s", subject, jsonFor(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("%s: the setting %q is wrong: %w", c.path, name, err)
	}
	return nil
}

// jsonFor says what JSON decodes into the type.
func jsonFor(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Slice:
		return "an array"
	}
	return "an object"
}

// Path returns where the config is kept.
func (c *Config) Path() string { return c.path }

// SaveKey keeps a key under its gateway, and makes its member the one that new
// clones act as there.
func (c *Config) SaveKey(gateway, member, key string) {
	keys := map[string]string{}
	maps.Copy(keys, c.Gateways[gateway].Keys)
	keys[member] = key
	c.Gateways[gateway] = Gateway{Member: member, Keys: keys, AllowHTTP: c.Gateways[gateway].AllowHTTP}
}

// Update changes the config under a lock, so that no other process's change is
// lost. Nothing is written if change fails.
func Update(ctx context.Context, dir string, change func(*Config) error) error {
	if Folder(dir) == nowhere {
		return errNowhere
	}
	unlock, err := Lock(ctx, Folder(dir).ConfigLock())
	if err != nil {
		return problem.Wrap(fmt.Errorf("lock the config: %w", err), "set MEMO_HOME to a folder that you can write")
	}
	defer unlock()
	for _, path := range atomicfile.Leftovers(dir, filepath.Base(Folder(dir).Config())) {
		_ = os.Remove(path) // of a process that was killed; it holds keys
	}
	c, err := Load(dir)
	if err != nil {
		return err
	}
	if err := change(c); err != nil {
		return err
	}
	return c.save()
}

func (c *Config) save() error {
	c.Version = configVersion
	known, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(known, &c.rest); err != nil {
		return err
	}
	data, err := json.MarshalIndent(c.rest, "", "  ")
	if err != nil {
		return err
	}
	// A config made by hand may be readable by others, and is about to hold keys.
	if err := os.Chmod(c.path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("protect the config: %w", err)
	}
	if err := atomicfile.Write(c.path, append(data, '\n'), 0o600); err != nil {
		return fmt.Errorf("save the config: %w", err)
	}
	return nil
}
