// Package function declares SQL's scalar functions, operators and casts, and holds their kernels.
//
// A Function is declared once: its names, its line of documentation, an example, and its overloads.
// Resolve picks the overload for some argument types, and says what each argument must be cast to.
// Compile makes the kernel for arguments that have those types. A kernel computes one vector from
// others, and is specialised for the arguments that are constants.
//
// A function is strict if it gives NULL whenever an argument is NULL. Its kernel ignores NULLs: package
// expr marks them afterwards. A literal is a constant of type TEXT, which adapts to the type that its place asks for.
//
// To add a function, add its declaration to the list in the file of its topic, and run this package's
// tests with -update, which rewrites docs/functions.md.
package function
