// Package function is the registry of SQL's functions, and holds the kernels of the scalar ones, of operators and of casts.
//
// Topics is the one list of all that is written as a call, whatever its Class. The binder, docs/functions.md, the
// shell's completion and "did you mean" all read it.
//
// A scalar Function is declared once: its names, its line of documentation, an example, and its overloads.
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
