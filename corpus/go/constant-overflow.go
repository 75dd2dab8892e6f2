// A constant that does not fit its type is an error, not a wrapped value.
// CHECK-ERROR: overflow
package main

var small int8 = 128

func main() {}
