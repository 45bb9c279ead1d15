package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/minio/minio-go/v7"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// store is the FS of s3:// URLs. A folder is a prefix, up to a slash, that some key has.
type store struct {
	client *minio.Core
	keys   *renewing
	// dir is where relative names start, if Config.Dir is on S3.
	dir      object
	confined bool
	// claims is set once the server is known to honour If-None-Match.
	claims atomic.Bool
}

// object is a key, or a folder without its last slash. name is what the user calls it.
type object struct{ name, bucket, key string }

func open(config storage.Config) (storage.FS, error) {
	settings, err := config.S3Settings()
	if err != nil {
		return nil, err
	}
	s := &store{keys: newRenewing(config, settings), confined: config.Confined}
	if storage.Scheme(config.Dir) != "" {
		s.dir = parseObject(config.Dir)
	}
	s.client, err = connect(settings, s.keys)
	return s, err
}

// parseObject splits a URL. Its key is taken as it is typed, with no escapes.
func parseObject(name string) object {
	_, rest, _ := strings.Cut(name, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	return object{name, bucket, strings.TrimRight(key, "/")}
}

// prefix is the start of the keys in a folder.
func (o object) prefix() string {
	if o.key == "" {
		return ""
	}
	return o.key + "/"
}

func (o object) child(name string) object {
	return object{storage.Join(o.name, name), o.bucket, o.prefix() + name}
}

func (s *store) object(name string) (object, error) {
	o := parseObject(name)
	if storage.Scheme(name) == "" {
		o = object{name, s.dir.bucket, strings.TrimPrefix(path.Join("/", s.dir.key, name), "/")}
	}
	// Some servers resolve dots in a key.
	inside := o.bucket == s.dir.bucket && strings.HasPrefix(o.prefix(), s.dir.prefix())
	if s.confined && (!inside || slices.Contains(strings.Split(o.key, "/"), "..")) {
		return o, storage.Denied(name)
	}
	if o.bucket == "" {
		return o, fault.New(fault.Query, "%s names no bucket; write s3://bucket/key", name)
	}
	return o, nil
}

func (s *store) failure(action string, o object, err error) error {
	reply, _ := errors.AsType[minio.ErrorResponse](err)
	cannot := fmt.Sprintf("cannot %s %s", action, o.name)
	if storage.Scheme(o.name) == "" {
		cannot = fmt.Sprintf("cannot %s s3://%s/%s", action, o.bucket, o.key)
	}
	unreachable, _ := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case reply.Code == minio.NoSuchBucket:
		return fault.New(fault.Data, "%s: the bucket %q does not exist; check its name, and the endpoint", cannot, o.bucket)
	case reply.Code == minio.NoSuchKey:
		err = fs.ErrNotExist
	case reply.StatusCode == http.StatusForbidden && s.keys.anonymous():
		return fault.New(fault.Data,
			"%s: access is denied without credentials; "+
				"set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or %s=true",
			cannot, storage.InstanceRoleVariable)
	case reply.StatusCode == http.StatusForbidden:
		return fault.New(fault.Data,
			"%s: access is denied (%s); "+
				"check the credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or the profile, and their rights",
			cannot, reply.Code)
	case reply.StatusCode == http.StatusMovedPermanently, reply.Code == minio.AuthorizationHeaderMalformed:
		return fault.New(fault.Data, "%s: the bucket is in another region; set AWS_REGION to it", cannot)
	case unreachable != nil:
		err = fault.New(fault.Resource, "%s: the S3 endpoint %s cannot be reached (%w); check AWS_ENDPOINT_URL and the network",
			cannot, s.client.EndpointURL(), unreachable.Err)
		return storage.Mark(err, storage.ErrUnavailable)
	case reply.StatusCode >= http.StatusInternalServerError, reply.StatusCode == http.StatusTooManyRequests:
		err = storage.Mark(err, storage.ErrUnavailable)
	}
	return fmt.Errorf("%s: %w", cannot, err)
}

// listFailure is failure for the error of a listing. Wrong credentials have codes of their own.
func (s *store) listFailure(action string, o object, err error) error {
	failure := s.failure(action, o, err)
	if minio.ToErrorResponse(err).Code == minio.AccessDenied {
		return storage.Mark(failure, storage.ErrUnlisted)
	}
	return failure
}

func describeObject(name string, info minio.ObjectInfo) storage.Info {
	etag := strings.Trim(info.ETag, `"`)
	return storage.Info{Name: name, Size: info.Size, ModTime: info.LastModified, Remote: true, Version: etag, Tagged: true}
}

func (s *store) Stat(ctx context.Context, name string) (storage.Info, error) {
	o, err := s.object(name)
	if err != nil {
		return storage.Info{}, err
	}
	missing := error(minio.ErrorResponse{Code: minio.NoSuchKey})
	if o.key != "" && !strings.HasSuffix(name, "/") {
		info, err := s.client.StatObject(ctx, o.bucket, o.key, minio.StatObjectOptions{})
		switch {
		case err != nil && (statusOf(err) == 0 || statusOf(err) >= http.StatusTooManyRequests):
			return storage.Info{}, s.failure("read", o, err)
		case err != nil:
			missing = err // The reply to HEAD has no body, so the listing may know a better reason.
		case !strings.Contains(info.ContentType, "directory"):
			return describeObject(name, info), nil
		}
	}
	for entry := range s.client.ListObjectsIter(ctx, o.bucket, minio.ListObjectsOptions{Prefix: o.prefix(), MaxKeys: 1}) {
		if entry.Err != nil {
			return storage.Info{}, s.listFailure("read or list", o, entry.Err)
		}
		return storage.Info{Name: name, IsDir: true, Remote: true}, nil
	}
	if ctx.Err() != nil {
		return storage.Info{}, context.Cause(ctx)
	} else if o.key == "" {
		return storage.Info{Name: name, IsDir: true, Remote: true}, nil
	}
	return storage.Info{}, s.failure("read", o, missing)
}

func (s *store) List(ctx context.Context, folder string) ([]storage.Info, error) {
	o, err := s.object(folder)
	if err != nil {
		return nil, err
	}
	var infos []storage.Info
	nameless := false
	err = s.each(ctx, o, false, func(name string, entry minio.ObjectInfo) {
		nameless = nameless || name == "/"
		if base, isDir := strings.CutSuffix(name, "/"); isDir && base != "" {
			infos = append(infos, storage.Info{Name: storage.Join(folder, base), IsDir: true, Remote: true})
		} else if base != "" { // else it is an empty key that some tools make to stand for the folder
			infos = append(infos, describeObject(storage.Join(folder, base), entry))
		}
	})
	if nameless && err == nil {
		return nil, fault.New(fault.Data,
			"cannot list %s: some keys start with s3://%s/%s/, a folder without a name, and would be left out; "+
				"give each by its URL, or move them",
			folder, o.bucket, o.prefix())
	}
	slices.SortFunc(infos, func(a, b storage.Info) int { return strings.Compare(a.Name, b.Name) })
	return infos, err
}

// each visits what is in a folder, or all keys below it, by names relative to it and in any order.
func (s *store) each(ctx context.Context, folder object, below bool, visit func(name string, entry minio.ObjectInfo)) error {
	for entry := range s.client.ListObjectsIter(ctx, folder.bucket, minio.ListObjectsOptions{Prefix: folder.prefix(), Recursive: below}) {
		if entry.Err != nil {
			return s.listFailure("list", folder, entry.Err)
		}
		visit(strings.TrimPrefix(entry.Key, folder.prefix()), entry)
	}
	return context.Cause(ctx) // the listing ends early, and says nothing, if that ends
}

func (s *store) Names(ctx context.Context, folder string) ([]string, error) {
	entries, err := s.List(ctx, folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = path.Base(entry.Name)
	}
	return names, err
}

// Scratch is never asked for: a System keeps those on the local disk.
func (s *store) MakeFolder(_ context.Context, name string) error {
	_, err := s.object(name)
	return err
}

func (s *store) Remove(ctx context.Context, name string) error {
	o, err := s.object(name)
	if err != nil {
		return err
	}
	if err := s.remove(ctx, o); err != nil {
		return s.failure("remove", o, err)
	}
	return nil
}

func (s *store) Scratch() (storage.Scratch, error) { return nil, errors.ErrUnsupported }
