// Package storagetest holds the tests of what storage.FS promises, and runs each against every store that can
// be written: the local disk, S3 and HDFS. What only one store does is tested in that store's package.
package storagetest
