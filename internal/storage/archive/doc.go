// Package archive shows zip archives as folders, on any storage.FS.
//
// A member is a file in an archive. Its name is the archive's, a slash, and its path inside: a.zip/dir/x.csv.
// That path is only ever a key of the archive's directory, and never reaches the storage below.
//
// A member that is read in order is unpacked as it goes. Any other read spools it: all of it is unpacked
// into a scratch file. Either way its last byte is given only once its checksum has proved right.
package archive
