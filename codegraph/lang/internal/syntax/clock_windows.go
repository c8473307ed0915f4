package syntax

// MinGW has clock_gettime in winpthreads. Its archive spares users a DLL.

// #cgo LDFLAGS: -l:libwinpthread.a
import "C"
