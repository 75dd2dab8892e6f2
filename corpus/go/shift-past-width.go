// A shift by the width of its operand or more is defined in Go, though not in the hardware.
// TIER: smoke
package main

import "fmt"

//go:noinline
func shifts(value int32, count uint) (int32, int32) {
	return value << count, value >> count
}

func main() {
	fmt.Println(shifts(-8, 31)) // CHECK: {{^}}0 -1
	fmt.Println(shifts(-8, 32)) // CHECK-NEXT: {{^}}0 -1
	fmt.Println(shifts(8, 65))  // CHECK-NEXT: {{^}}0 0
}
