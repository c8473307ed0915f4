package scoped

const (
	javaCollections = "Iterable Collection List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet NavigableSet EnumSet " +
		"Queue Deque ArrayDeque Stack Vector PriorityQueue BlockingQueue CopyOnWriteArrayList"
	javaReflection = "invoke invokeExact invokeWithArguments newInstance newProxyInstance forName"
	javaMaps       = "Map HashMap LinkedHashMap TreeMap SortedMap NavigableMap EnumMap IdentityHashMap WeakHashMap ConcurrentMap ConcurrentHashMap"
)

var java = rules{
	family: "java", extensions: ".java",
	implicitSelf: true, byFileName: true,

	reflection: javaReflection,
	implicit:   "toString equals hashCode compareTo getClass clone finalize close iterator hasNext next",
	library: []method{
		{"[] " + javaCollections, "[] get getFirst getLast first last peek peekFirst peekLast poll pollFirst pollLast pop take removeFirst removeLast", "0", ""},
		{javaCollections, "iterator listIterator", "Iterator<0>", ""},
		{javaCollections, "stream parallelStream", "Stream<0>", ""},
		{javaCollections, "subList", "self", ""},
		{javaCollections + " Stream Optional", "forEach removeIf anyMatch allMatch noneMatch ifPresent flatMap mapToInt mapToLong mapToDouble", "", "(0)"},
		{"Stream Optional", "filter peek distinct limit skip", "self", "(0)"},
		{"Stream", "map", "Stream<result>", "(0)"},
		{"Stream", "findFirst findAny", "Optional<0>", ""},
		{"Optional", "map", "Optional<result>", "(0)"},
		{"Optional Supplier ThreadLocal AtomicReference WeakReference SoftReference Future CompletableFuture", "get orElse orElseGet orElseThrow join", "0", ""},
		{"Iterator ListIterator", "next previous", "0", ""},
		{"Function", "apply", "1", ""},
		{javaMaps, "get getOrDefault put putIfAbsent computeIfAbsent", "1", ""},
		{javaMaps, "forEach", "", "(0,1)"},
		{javaMaps, "keySet", "Set<0>", ""},
		{javaMaps, "values", "Collection<1>", ""},
		{javaMaps, "entrySet", "Set<Entry<0,1>>", ""},
		{"Entry", "getKey", "0", ""},
		{"Entry", "getValue", "1", ""},
		{"Objects", "requireNonNull", "arg", ""},
	},
}
