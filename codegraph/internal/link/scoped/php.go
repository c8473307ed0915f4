package scoped

import "path"

// A class is found by its namespace and name, as any autoloader finds it.
var php = rules{
	family: "php", extensions: ".php",
	relativeNames: true, uniqueNames: true, ignoresCase: true,
	locate: func(_ *linker, from *scope, specifier string) string {
		return path.Join(path.Dir(from.file.path), specifier)
	},

	reflection: "call_user_func call_user_func_array forward_static_call forward_static_call_array eval invoke invokeArgs " +
		"newInstance newInstanceArgs fromCallable",
	implicit: "__toString __get __set __isset __unset __call __callStatic __invoke __destruct __clone __sleep __wakeup __serialize " +
		"__unserialize offsetGet offsetSet offsetExists offsetUnset getIterator current key next rewind valid count jsonSerialize",
}
