// Package catalog turns what a query names in FROM into a table. It is not part of mrsql's Go API,
// and may change.
//
//	Ref ─ locate → files ─ inspect each → schemas ─ merge → Table ─ Scan → batches
//
// To locate is to go from a name, path, glob or folder to files. To inspect a file is to read a
// sample of it and say how it is written and which columns it has; each file format does that in
// its own way, and package sniff holds the rules for text. The schemas of all files are merged by column
// name, and folders named column=value add their columns.
//
// This package knows no format. Package source says what it asks of one, package formats lists them, and
// csv, lines, json and parquet are such formats. Package pipe makes standard input a file for any of them,
// and package temporary holds tables that are no files.
//
// A Delta table is neither listed nor merged: its log gives the files and the columns, and package deltalake scans them.
//
// What rests on a sample is a guess. Scans check guesses in every row that they read, and a row that
// contradicts one is a fault.Disproved. To widen a table is to inspect all its rows, after which
// nothing about it is a guess.
//
// A Catalog lives for one statement, and only a Memo and a Cache outlive it. The one goes by a file's
// content and the other by its stamp, so a file that changes is never read by what was once true of it.
package catalog
