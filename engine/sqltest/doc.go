// Package sqltest runs the SQL test files of testdata/_sql, whose README gives their format.
//
// Each case runs in this process, in a folder of its own, under every one of several settings. No
// setting may change an answer.
package sqltest
