package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const (
	attempts = 5
	// longestPause bounds what a Retry-After can ask for.
	longestPause = 10 * time.Second
)

// firstPause is the wait before the second attempt, and doubles after each. Tests shorten it.
var firstPause = 200 * time.Millisecond

var (
	errChanged = fault.New(fault.Data, "it changed while it was being read; run the query again")
	errCut     = &passingError{reason: "the reply was cut off"}
)

// passingError is a failure that another attempt may not meet. It wraps no cause: io.EOF would pass for the file's end.
type passingError struct {
	reason string
	// pause is what the server asked for, if anything.
	pause time.Duration
	// slow is set for a timeout, which is tried again only once.
	slow bool
}

func (e *passingError) Error() string { return e.reason }

// transportFailure restates an error of the client without the URLs in it.
func transportFailure(err error) error {
	if wrapped, is := errors.AsType[*url.Error](err); is {
		err = wrapped.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	network, _ := errors.AsType[net.Error](err)

	switch reason := err.Error(); {
	case fault.KindOf(err) != fault.System:
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCut
	case strings.Contains(reason, "Location header"), strings.Contains(reason, "unsupported protocol scheme"):
		return fault.New(fault.Data, "it redirects to what is no http:// or https:// URL")
	case untrusted, errors.Is(err, http.ErrSchemeMismatch), lookup != nil && lookup.IsNotFound:
		return fault.New(fault.Resource, "%s", reason)
	default:
		return &passingError{reason: reason, slow: errors.Is(err, errStalled) || network != nil && network.Timeout()}
	}
}

// refusal returns the error for a reply that is not the file. The server's own words are left out: they may quote the request.
func refusal(reply *http.Response) error {
	answer := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", reply.StatusCode, http.StatusText(reply.StatusCode)))
	switch reply.StatusCode {
	case http.StatusNotFound, http.StatusGone:
		return storage.Mark(fault.New(fault.Query, "%s", answer), fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fault.New(fault.Data, "%s; it needs a user and password in the URL, or a signature that has not expired", answer)
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		seconds, _ := strconv.Atoi(reply.Header.Get("Retry-After")) // a date gets the usual pause
		return &passingError{reason: answer, pause: min(time.Duration(seconds)*time.Second, longestPause)}
	}
	return fault.New(fault.Data, "%s", answer)
}

// persist repeats an attempt while its failures are passing ones, and names the file in the error that it ends with.
func persist(ctx context.Context, name string, attempt func() error) error {
	wasSlow := false
	for n := 1; ; n++ {
		err := attempt()
		passing, isPassing := errors.AsType[*passingError](err)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !isPassing:
			return fault.New(fault.KindOf(err), "cannot read '%s': %w", name, err)
		case n == attempts, passing.slow && wasSlow:
			gaveUp := fault.New(fault.Resource, "cannot read '%s': %s (tried %d times)", name, passing.reason, n)
			return storage.Mark(gaveUp, storage.ErrUnavailable)
		}

		wasSlow = wasSlow || passing.slow
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(max(passing.pause, firstPause<<(n-1))):
		}
	}
}
