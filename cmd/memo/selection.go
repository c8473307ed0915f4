package main

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/repokey"
	"github.com/memo/memo/workspace"
)

func stateFlag() cli.Flag {
	return listFlag("state", "only notes in `STATE`: "+joinNames(workspace.States()))
}

// subjectFlags choose notes by what they are about.
func subjectFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("type", "only notes of `TYPE`"),
		listFlag("tag", "only notes with `TAG`"),
		listFlag("path", "only notes with evidence in the file or folder `PATH`"),
	}
}

// selectionFlags are all the filters, which list and search share.
func selectionFlags() []cli.Flag {
	return append(subjectFlags(),
		stateFlag(),
		stringFlag("author", "only notes by the member `NAME`"),
		stringFlag("agent", "only notes by the agent `NAME`"),
		stringFlag("repo", "only notes written in the repo `KEY`"),
		stringFlag("environment", "only notes written in the environment `LABEL`"),
		stringFlag("since", "only notes from `TIME` on: 2026-01-31, or an age such as 7d"),
		stringFlag("until", "only notes from before `TIME`"),
	)
}

func selectionFrom(c *cli.Context) (selection client.Selection, err error) {
	selection.Tags, selection.Paths, selection.Limit = c.StringSlice("tag"), c.StringSlice("path"), c.Int("limit")
	selection.Author, selection.Agent = c.String("author"), c.String("agent")
	selection.Repo, selection.Environment = c.String("repo"), c.String("environment")
	if repo, err := repokey.Identify("", selection.Repo, os.Getenv); err == nil {
		selection.Repo = repo.Key
	}
	if len(selection.Paths) > 0 {
		clone, _ := client.Locate(clientOptions(c)) // a pinned workspace has none
		for i, given := range selection.Paths {
			selection.Paths[i] = fromRoot(clone, given)
		}
		if slices.Contains(selection.Paths, ".") {
			selection.Paths = nil
		}
	}
	if selection.Since, err = momentFrom(c, "since"); err != nil {
		return selection, err
	}
	if selection.Until, err = momentFrom(c, "until"); err != nil {
		return selection, err
	}
	if selection.Types, err = parseEach(c, "type", workspace.ParseType); err != nil {
		return selection, err
	}
	selection.States, err = parseEach(c, "state", workspace.ParseState)
	return selection, err
}

func isFiltered(c *cli.Context) bool {
	return slices.ContainsFunc(selectionFlags(), func(flag cli.Flag) bool { return c.IsSet(flag.Names()[0]) })
}

// fromRoot respells a path that is absolute, starts with . or .., or exists only from
// the working folder. Any other is taken to be from the repo's root already.
func fromRoot(clone *client.Clone, given string) string {
	first, _, _ := strings.Cut(filepath.ToSlash(given), "/")
	if clone != nil && (filepath.IsAbs(given) || first == "." || first == ".." || !exists(filepath.Join(clone.Root, given)) && exists(given)) {
		if inside, err := filepath.Rel(resolved(clone.Root), resolved(given)); err == nil {
			given = inside
		}
	}
	return path.Clean(filepath.ToSlash(given))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// resolved makes a path absolute and, if it exists, free of symlinks.
func resolved(name string) string {
	name, _ = filepath.Abs(name) // without a working folder, no clone was found
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}
