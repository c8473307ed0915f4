package checkout

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/workspace/verify"
)

// isObjectID keeps a teammate's pin from reaching git as anything but an id.
func isObjectID(commit string) bool {
	return (len(commit) == 40 || len(commit) == 64) && strings.Trim(commit, "0123456789abcdef") == ""
}

// Ancestry implements verify.Checkout.
func (c *Checkout) Ancestry(commit string) verify.Ancestry {
	return c.ancestry.Get(commit, func(string) verify.Ancestry {
		if !isObjectID(commit) || c.head == "" {
			return verify.NotAncestor
		}
		ancestry, err := c.clone.Repo.Ancestry(c.clone.ctx, commit, c.head)
		c.clone.check(err)
		switch ancestry {
		case gitrepo.Ancestor:
			return verify.Ancestor
		case gitrepo.NotAncestor:
			return verify.NotAncestor
		default:
			return verify.UnknownAncestry
		}
	})
}

// MergeBase implements verify.Checkout.
func (c *Checkout) MergeBase(commit string) string {
	return c.mergeBases.Get(commit, func(string) string {
		if !isObjectID(commit) || c.head == "" {
			return ""
		}
		base, err := c.clone.Repo.MergeBase(c.clone.ctx, commit, c.head)
		c.clone.check(err)
		return base
	})
}

// Revisions implements verify.Checkout.
func (c *Checkout) Revisions(since string, limit int, paths ...string) []string {
	if since == c.head {
		return nil
	}
	return c.revisions.Get([3]string{strings.Join(paths, "\x00"), since, strconv.Itoa(limit)}, func([3]string) []string {
		list, err := c.clone.Repo.Commits(c.clone.ctx, c.head, paths, since, limit)
		c.clone.check(err)
		return list
	})
}

// ChangedSince implements verify.Checkout.
func (c *Checkout) ChangedSince(commit string) []string {
	return c.changedSince.Get(commit, func(string) (paths []string) {
		if isObjectID(commit) && commit != c.head {
			paths = c.clone.diff(commit, c.head)
		}
		paths = append(paths, c.Changed()...)
		slices.Sort(paths)
		return slices.Compact(paths)
	})
}

// ChangedIn implements verify.Checkout.
func (c *Checkout) ChangedIn(commit string) []string {
	return c.changedIn.Get(commit, func(string) []string {
		if !isObjectID(commit) {
			return nil
		}
		return c.clone.diff(commit+"^", commit)
	})
}

// diff is cached, or each removed symbol would start git on every read.
func (c *Clone) diff(from, to string) []string {
	const maxCached = 64 << 10
	key := from + ".." + to
	if list := c.Library.Finding(c.ctx, key); len(list) > 0 {
		return strings.Split(string(list), "\x00")
	}
	paths, err := c.Repo.Diff(c.ctx, from, to)
	c.check(err)
	if list := strings.Join(paths, "\x00"); err == nil && list != "" && len(list) <= maxCached {
		c.Library.KeepFinding(key, []byte(list))
	}
	return paths
}

// Before implements verify.Checkout.
func (c *Checkout) Before(when time.Time) string {
	return c.before.Get(when.Unix(), func(int64) string {
		commit, err := c.clone.Repo.Before(c.clone.ctx, c.head, when)
		c.clone.check(err)
		return commit
	})
}

// Remember implements verify.Checkout. Each branch has its own answers.
func (c *Checkout) Remember(question string, answer []byte) {
	c.Keep(c.branch+question, slices.Concat([]byte(c.head+" "), answer))
}

// Keep implements verify.Checkout.
func (c *Checkout) Keep(question string, answer []byte) {
	if c.clone.ctx.Err() == nil && c.Failure() == nil { // or git may have been cut short
		c.clone.Library.KeepFinding(question, answer)
	}
}

// Kept implements verify.Checkout.
func (c *Checkout) Kept(question string) []byte {
	return c.clone.Library.Finding(c.clone.ctx, question)
}

// Recall implements verify.Checkout.
func (c *Checkout) Recall(question string, paths ...string) []byte {
	head, answer, _ := bytes.Cut(c.Kept(c.branch+question), []byte(" "))
	then := string(head)
	if then == c.head {
		return answer
	}
	if c.Ancestry(then) != verify.Ancestor || slices.ContainsFunc(paths, c.touchedSince(then)) {
		return nil
	}
	c.Remember(question, answer)
	return answer
}

func (c *Checkout) touchedSince(commit string) func(path string) bool {
	return c.touched.Get(commit, func(string) func(string) bool {
		paths, err := c.clone.Repo.Touched(c.clone.ctx, commit, c.head)
		return func(path string) bool {
			_, found := slices.BinarySearch(paths, path)
			return found || err != nil
		}
	})
}
