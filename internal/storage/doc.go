// Package storage is all the file access of mrsql: names go in, open files and drafts come out.
//
// A System is the FS of a connection. It sends each name to the local disk, or to the store of its
// URL's scheme. A confined System reaches nothing outside its folder, whatever links and dots say.
//
// A draft is a file or a folder that is being written. It appears under its name in one step, when
// it is committed, so that after any failure a target is what it was before, or complete. A scratch
// file never has a name.
//
// Writers of one name take a Turn each. Several partitions cannot be replaced in one step, so their
// commit stages them inside the folder and writes a Journal, which the holder of the turn then finishes.
// Readers look through a Snapshot. A store takes part by way of FS.Lock and FS.State.
package storage
