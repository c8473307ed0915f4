//go:build !linux

package gitrepo

// watcher is never made here, so git is asked each time.
type watcher struct{}

func newWatcher() (*watcher, error) { return nil, errCannotWatch }

func (*watcher) begin()                  {}
func (*watcher) add(string) error        { return errCannotWatch }
func (*watcher) dropRest()               {}
func (*watcher) drain(func(event)) error { return errCannotWatch }
func (*watcher) close()                  {}
