package delta

import (
	"encoding/json"
	"errors"
)

// Action is a line of a commit, or a row of a checkpoint. One of its fields is set, or none for an unknown action.
type Action struct {
	CommitInfo *CommitInfo     `json:"commitInfo,omitempty"`
	Protocol   *Protocol       `json:"protocol,omitempty"`
	Metadata   *Metadata       `json:"metaData,omitempty"`
	Add        *Add            `json:"add,omitempty"`
	Remove     *Remove         `json:"remove,omitempty"`
	Change     *ChangeFile     `json:"cdc,omitempty"`
	Txn        *Txn            `json:"txn,omitempty"`
	Domain     *DomainMetadata `json:"domainMetadata,omitempty"`
	Sidecar    *Sidecar        `json:"sidecar,omitempty"`
}

// Metadata is a table's identity, schema and settings.
type Metadata struct {
	ID               string            `json:"id" parquet:"id"`
	Name             string            `json:"name,omitempty" parquet:"name,optional"`
	Description      string            `json:"description,omitempty" parquet:"description,optional"`
	Format           Format            `json:"format" parquet:"format"`
	SchemaString     string            `json:"schemaString" parquet:"schemaString"`
	PartitionColumns []string          `json:"partitionColumns" parquet:"partitionColumns,list"`
	CreatedTime      int64             `json:"createdTime,omitempty" parquet:"createdTime,optional"`
	Configuration    map[string]string `json:"configuration" parquet:"configuration"`
}

// Format is the format of the data files.
type Format struct {
	Provider string            `json:"provider" parquet:"provider"`
	Options  map[string]string `json:"options" parquet:"options"`
}

// PartitionValues holds a file's value of each partition column, under the column's physical name. Both nil and "" are NULL.
type PartitionValues map[string]*string

// Add makes a data file part of the table. Times in the log are milliseconds since 1970.
type Add struct {
	// Path is a URI, which Snapshot.Locate turns into a name.
	Path             string          `json:"path" parquet:"path"`
	PartitionValues  PartitionValues `json:"partitionValues" parquet:"partitionValues"`
	Size             int64           `json:"size" parquet:"size"`
	ModificationTime int64           `json:"modificationTime" parquet:"modificationTime"`
	DataChange       bool            `json:"dataChange" parquet:"dataChange"`
	// Stats is Statistics as JSON, or "".
	Stats                   string             `json:"stats,omitempty" parquet:"stats,optional"`
	Tags                    map[string]*string `json:"tags,omitempty" parquet:"tags,optional"`
	DeletionVector          *DeletionVector    `json:"deletionVector,omitempty" parquet:"deletionVector"`
	BaseRowID               *int64             `json:"baseRowId,omitempty" parquet:"baseRowId"`
	DefaultRowCommitVersion *int64             `json:"defaultRowCommitVersion,omitempty" parquet:"defaultRowCommitVersion"`
	ClusteringProvider      string             `json:"clusteringProvider,omitempty" parquet:"clusteringProvider,optional"`
}

// Remove takes a data file out of the table. It stays in the log as a tombstone, which tells VACUUM how long the file was in use.
type Remove struct {
	Path                    string          `json:"path" parquet:"path"`
	DeletionTimestamp       int64           `json:"deletionTimestamp,omitempty" parquet:"deletionTimestamp,optional"`
	DataChange              bool            `json:"dataChange" parquet:"dataChange"`
	ExtendedFileMetadata    bool            `json:"extendedFileMetadata,omitempty" parquet:"extendedFileMetadata,optional"`
	PartitionValues         PartitionValues `json:"partitionValues,omitzero" parquet:"partitionValues,optional"`
	Size                    *int64          `json:"size,omitempty" parquet:"size"`
	DeletionVector          *DeletionVector `json:"deletionVector,omitempty" parquet:"deletionVector"`
	BaseRowID               *int64          `json:"baseRowId,omitempty" parquet:"baseRowId"`
	DefaultRowCommitVersion *int64          `json:"defaultRowCommitVersion,omitempty" parquet:"defaultRowCommitVersion"`
}

// ChangeFile names a file of the change feed, which belongs to its commit alone.
type ChangeFile struct {
	Path string `json:"path"`
}

// DeletionVector says where the numbers of a data file's deleted rows are stored.
type DeletionVector struct {
	StorageType    string `json:"storageType" parquet:"storageType"`
	PathOrInlineDV string `json:"pathOrInlineDv" parquet:"pathOrInlineDv"`
	Offset         *int32 `json:"offset,omitempty" parquet:"offset"`
	SizeInBytes    int32  `json:"sizeInBytes" parquet:"sizeInBytes"`
	// Cardinality is the number of deleted rows.
	Cardinality int64 `json:"cardinality" parquet:"cardinality"`
}

// Txn is the last batch that an application has written, by which it avoids writing one twice.
type Txn struct {
	AppID       string `json:"appId" parquet:"appId"`
	Version     int64  `json:"version" parquet:"version"`
	LastUpdated *int64 `json:"lastUpdated,omitempty" parquet:"lastUpdated"`
}

// DomainMetadata is the settings of a feature or an application, which other writers must keep.
type DomainMetadata struct {
	Domain        string `json:"domain" parquet:"domain"`
	Configuration string `json:"configuration" parquet:"configuration"`
	Removed       bool   `json:"removed" parquet:"removed"`
}

// Sidecar names a Parquet file that holds some of a checkpoint's adds and removes.
type Sidecar struct {
	Path string `json:"path"`
}

// CommitInfo says what a commit did.
type CommitInfo struct {
	InCommitTimestamp   *int64                     `json:"inCommitTimestamp,omitempty"`
	Timestamp           int64                      `json:"timestamp,omitempty"`
	Operation           string                     `json:"operation,omitempty"`
	OperationParameters map[string]json.RawMessage `json:"operationParameters,omitzero"`
	OperationMetrics    map[string]json.RawMessage `json:"operationMetrics,omitempty"`
	ReadVersion         *int64                     `json:"readVersion,omitempty"`
	IsBlindAppend       *bool                      `json:"isBlindAppend,omitempty"`
	EngineInfo          string                     `json:"engineInfo,omitempty"`
	TxnID               string                     `json:"txnId,omitempty"`
}

// UnmarshalJSON takes what fits and leaves the rest, since the protocol lets a writer store any JSON here.
func (c *CommitInfo) UnmarshalJSON(text []byte) error {
	type plain CommitInfo
	err := json.Unmarshal(text, (*plain)(c))
	if _, misfit := errors.AsType[*json.UnmarshalTypeError](err); misfit {
		return nil
	}
	return err
}
