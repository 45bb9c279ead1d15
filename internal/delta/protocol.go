package delta

import (
	"slices"

	"mrsql/internal/fault"
)

// Protocol is what a program must implement to read a table, and to write it.
type Protocol struct {
	MinReaderVersion int32    `json:"minReaderVersion" parquet:"minReaderVersion"`
	MinWriterVersion int32    `json:"minWriterVersion" parquet:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitzero" parquet:"readerFeatures,optional,list"`
	WriterFeatures   []string `json:"writerFeatures,omitzero" parquet:"writerFeatures,optional,list"`
}

// From these versions on, a protocol lists its features. Earlier versions imply them.
const (
	listingReaderVersion = 3
	listingWriterVersion = 7
)

// impliedForWriters has the features that each writer version added.
var impliedForWriters = [listingWriterVersion][]string{
	2: {"appendOnly", "invariants"},
	3: {"checkConstraints"},
	4: {"changeDataFeed", "generatedColumns"},
	5: {"columnMapping"},
	6: {"identityColumns"},
}

// readable are the features that mrsql reads. A column of the type variant is refused by its type.
var readable = []string{
	"columnMapping", "deletionVectors", "timestampNtz", "typeWidening", "typeWidening-preview",
	"v2Checkpoint", "vacuumProtocolCheck", "variantType", "variantType-preview",
}

// NeededToRead returns the features that a reader must implement.
func (p Protocol) NeededToRead() []string {
	if p.MinReaderVersion == 2 {
		return []string{"columnMapping"}
	}
	return p.ReaderFeatures
}

// NeededToWrite returns the features that a writer must implement, whether or not the table makes use of them.
func (p Protocol) NeededToWrite() []string {
	if p.MinWriterVersion >= listingWriterVersion {
		return p.WriterFeatures
	}
	return slices.Concat(impliedForWriters[:max(p.MinWriterVersion, 0)+1]...)
}

// checkRead refuses, by name, what mrsql does not read.
func (p Protocol) checkRead(folder string) error {
	if p.MinReaderVersion < 1 || p.MinReaderVersion > listingReaderVersion {
		return fault.New(fault.Query, "cannot read the Delta table '%s': reader version %d is not supported", folder, p.MinReaderVersion)
	}
	for _, feature := range p.NeededToRead() {
		if !slices.Contains(readable, feature) {
			return fault.New(fault.Query, "cannot read the Delta table '%s': its feature %s is not supported", folder, feature)
		}
	}
	return nil
}

// CheckWrite refuses, by name, a table whose writers need a feature other than those that the caller honours.
func (s *Snapshot) CheckWrite(honoured []string) error {
	version := s.Protocol.MinWriterVersion
	if version < 1 || version > listingWriterVersion {
		return fault.New(fault.Query, "cannot write the Delta table '%s': writer version %d is not supported", s.Folder, version)
	}
	for _, feature := range s.Protocol.NeededToWrite() {
		if !slices.Contains(honoured, feature) {
			return fault.New(fault.Query, "cannot write the Delta table '%s': its feature %s is not supported", s.Folder, feature)
		}
	}
	return nil
}
