// Package s3 is the store of s3:// URLs. Importing it makes every storage.System take them; it is apart
// from package storage so that the readers of files do not depend on an HTTP client.
package s3

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
)

func init() { storage.Register("s3", open) }

// attempts at a request, with pauses that double from a fifth of a second.
const attempts = 5

func connect(s *storage.S3Settings, keys credentials.Provider) (*minio.Core, error) {
	endpoint, err := url.Parse(cmp.Or(s.Endpoint, "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fault.New(fault.Data, "the S3 endpoint is not a URL; set AWS_ENDPOINT_URL to one like https://host:9000")
	}
	if strings.Trim(endpoint.Path, "/") != "" { // the client would drop it, and reach other buckets
		return nil, fault.New(fault.Data,
			"the S3 endpoint has a path; "+
				"set AWS_ENDPOINT_URL to the server alone, and name the bucket in s3://bucket/key")
	}
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.ResponseHeaderTimeout = 0 // the guard times that too
	transport.MaxIdleConnsPerHost = 2 * remote.RequestsAtOnce
	options := &minio.Options{
		Secure: secure, Region: s.Region, MaxRetries: attempts, Transport: stallGuard{transport, patience},
		Creds: credentials.New(keys),
	}
	if s.Endpoint != "" {
		options.Region = cmp.Or(s.Region, "us-east-1") // only AWS is asked for a bucket's region
	}
	return minio.NewCore(endpoint.Host, options)
}
