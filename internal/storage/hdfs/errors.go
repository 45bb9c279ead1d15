package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const standbyException = "StandbyException"

// thrown is a Java exception that a NameNode has sent.
type thrown interface {
	error
	Exception() string
	Message() string
}

// exceptionOf returns the class, without its package, of the exception that an error is, or "".
func exceptionOf(err error) string {
	remote, ok := errors.AsType[thrown](err)
	if !ok {
		return ""
	}
	class := remote.Exception()
	return class[strings.LastIndexByte(class, '.')+1:]
}

// isMissing reports whether nothing has a name. The library leaves some of the ways to say so as exceptions.
func isMissing(err error) bool {
	class := exceptionOf(err)
	return errors.Is(err, fs.ErrNotExist) || class == "FileNotFoundException" || class == "ParentNotDirectoryException"
}

// failure restates an error with the name that the user knows, and the cure if there is one.
func (e entry) failure(action string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, storage.ErrAbandoned) {
		return err
	}
	if _, restated := errors.AsType[*fault.Error](err); restated {
		return err
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // its path may be a draft's
	}
	name := e.name
	if storage.Scheme(name) == "" {
		name = e.url()
	}
	return e.explain(fmt.Sprintf("cannot %s %s", action, name), err)
}

func (e entry) explain(cannot string, err error) error {
	said := err.Error()
	if remote, ok := errors.AsType[thrown](err); ok {
		said, _, _ = strings.Cut(remote.Message(), "\n")
	}
	class := exceptionOf(err)
	server, unreachable := errors.AsType[*serverError](err)

	switch {
	case isMissing(err):
		return fmt.Errorf("%s: %w", cannot, fs.ErrNotExist)
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s: %w", cannot, fs.ErrExist)
	case strings.Contains(said, "SIMPLE authentication is not enabled"):
		return fault.New(fault.Data, "%s: %w", cannot, errKerberos)
	case errors.Is(err, fs.ErrPermission), class == "AccessControlException":
		return fault.New(fault.Data, "%s: %w for the user %s; check the rights with hdfs dfs -ls, or set HADOOP_USER_NAME",
			cannot, fs.ErrPermission, e.user)
	case strings.HasSuffix(class, "QuotaExceededException"):
		return fault.New(fault.Resource, "%s: %s; free some of it, or have it raised", cannot, said)
	case class == "SafeModeException", class != "" && strings.Contains(said, "safe mode"):
		return unavailable("%s: the NameNode is in safe mode; try again when it has left that", cannot)
	case class == standbyException, strings.HasSuffix(said, standbyException+")"):
		return unavailable("%s: no NameNode is active at %s", cannot, strings.Join(e.addresses, " or "))
	case unreachable:
		return unavailable("%s: %v", cannot, server)
	case strings.HasPrefix(said, "no available namenodes: "):
		return unavailable("%s: %s", cannot, strings.TrimPrefix(said, "no available namenodes: "))
	case class == "RetriableException":
		return unavailable("%s: %s", cannot, said)
	}
	return fault.New(fault.Data, "%s: %s", cannot, said)
}

func unavailable(format string, args ...any) error {
	return storage.Mark(fault.New(fault.Resource, format, args...), storage.ErrUnavailable)
}
