package scoped

import (
	"path"
	"strings"
)

var ruby = rules{
	family: "ruby", extensions: ".rb .rake .ru .gemspec",
	implicitSelf: true, outerNamespaces: true, reopened: true, uniqueNames: true, typesAreNamespaces: true,
	locate: locateRuby, maker: "new",

	reflection: "send public_send __send__ try try! method public_method instance_method eval instance_eval class_eval module_eval " +
		"const_get constantize to_proc run_callbacks",
	implicit: "to_s to_str to_a to_ary to_h to_hash to_i to_int to_proc to_json as_json inspect hash eql? each coerce call " +
		"method_missing respond_to_missing? const_missing inherited included extended prepended initialize_copy",
}

// locateRuby takes a specifier that starts with a slash for one of `require`, which
// searches the load path: by convention lib, test and spec, in the nearest gem first.
func locateRuby(l *linker, from *scope, specifier string) string {
	name, searched := strings.CutPrefix(strings.TrimSuffix(specifier, ".rb")+".rb", "/")
	if !searched {
		return path.Join(path.Dir(from.file.path), name)
	}
	best, bestCloseness := "", -1
	for _, p := range l.index().layout().byStem[stemOf(name)] {
		folder, found := strings.CutSuffix("/"+p, "/"+name)
		if c := closeness(from.file.path, p); found && has("lib test spec", path.Base(folder)) && c > bestCloseness {
			best, bestCloseness = p, c
		}
	}
	return best
}
