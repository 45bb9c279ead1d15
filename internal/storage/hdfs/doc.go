// Package hdfs is the store of hdfs:// URLs.
//
// All that it writes is a draft under a hidden name, which a rename publishes. The client library lacks a few of
// the NameNode's calls, above all the rename that does not overwrite, so rpc.go makes those itself.
package hdfs

import "mrsql/internal/storage"

func init() { storage.Register("hdfs", open) }
