package main

import "time"

// cpuTime is the clock's, because Windows counts CPU time in steps of 16 ms.
func cpuTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
