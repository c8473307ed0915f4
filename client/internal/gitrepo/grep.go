package gitrepo

import "context"

// Mentions reports whether a file that git does not ignore has the word.
func (r *Repo) Mentions(ctx context.Context, word string) (bool, error) {
	_, err := r.git(ctx, "grep", "--quiet", "--untracked", "--fixed-strings", "--word-regexp", "-I", "-e", word)
	if exitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}
