package scoped

const kotlinCollections = "Iterable Collection List MutableList ArrayList Set MutableSet Sequence Array ArrayDeque"

var kotlin = rules{
	family: "kotlin", extensions: ".kt .kts",
	implicitSelf: true, importedExtensions: true, anyType: "Any",

	reflection: "call callBy callSuspend createInstance " + javaReflection,
	implicit: "constructor toString equals hashCode close iterator hasNext next invoke get set contains compareTo rangeTo rangeUntil " +
		"plus minus times div rem inc dec not unaryPlus unaryMinus plusAssign minusAssign timesAssign divAssign remAssign " +
		"getValue setValue provideDelegate component1 component2 component3 component4 component5",
	library: []method{
		{kotlinCollections, "[] get first last single firstOrNull lastOrNull singleOrNull", "0", ""},
		{kotlinCollections, "filter filterNot take drop toList toSet reversed sortedBy", "self", "(0)"},
		{kotlinCollections, "forEach map flatMap any all none", "", "(0)"},
		{"Map MutableMap HashMap LinkedHashMap", "[] get getValue getOrPut", "1", ""},
	},
}
