package delta

import (
	"context"

	"mrsql/internal/storage"
)

// segment is the files that make up one version: a checkpoint, whose version is -1 if there is none, and the commits after it.
type segment struct {
	fsys       storage.FS
	folder     string
	version    int64
	checkpoint checkpoint
}

var (
	fileColumns  = []string{"add"}
	stateColumns = []string{"add", "remove", "txn", "domainMetadata"}
)

func (s *segment) head(ctx context.Context) (protocol *Protocol, metadata *Metadata, err error) {
	for version := s.version; version >= 0 && (protocol == nil || metadata == nil); version-- {
		err := ReadCommit(ctx, s.fsys, s.folder, version, func(action Action) error {
			if protocol == nil {
				protocol = action.Protocol
			}
			if metadata == nil {
				metadata = action.Metadata
			}
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
	}
	if protocol == nil || metadata == nil {
		return nil, nil, damaged(s.folder, "it has no protocol or no metadata")
	}
	return protocol, metadata, nil
}

func (s *segment) replay(ctx context.Context, _ []string, visit func(Action) error) error {
	seen := map[string]bool{}
	for version := s.version; version >= 0; version-- {
		err := ReadCommit(ctx, s.fsys, s.folder, version, func(action Action) error {
			var path string
			switch {
			case action.Add != nil:
				path = action.Add.Path
			case action.Remove != nil:
				path = action.Remove.Path
			}
			if path == "" || seen[path] {
				return nil
			}
			seen[path] = true
			return visit(action)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
