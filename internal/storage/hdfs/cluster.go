package hdfs

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

// patience is how long a server may be silent.
const patience = 10 * time.Second

var errHungUp = errors.New("the connection was closed")

// sharedClusters is the clusters of every store, since a store is never closed.
var sharedClusters sync.Map

// cluster is one user's way to one HDFS. Its paths are absolute, and its errors are not yet fit for users.
type cluster struct {
	settings
	addresses []string
	patience  time.Duration
	dial      func(ctx context.Context, network, address string) (net.Conn, error)
	// active is the index of the address that last answered.
	active atomic.Int32

	mu sync.Mutex
	// client and defaults are set once connect has succeeded.
	client   *hdfs.Client
	defaults hdfs.ServerDefaults
}

func (s *store) clusterOf(authority string) *cluster {
	dialer := net.Dialer{Timeout: patience / 2}
	c := &cluster{settings: s.settings, addresses: s.nameNodes(authority), patience: patience, dial: dialer.DialContext}
	known, _ := s.clusters.LoadOrStore(fmt.Sprint(s.user, s.umask, c.addresses), c)
	return known.(*cluster)
}

// connect makes the client, unless there is one. After a failure it can be called again.
func (c *cluster) connect(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client != nil {
		return nil
	}
	// The library would report a demand for Kerberos as a wrong sequence number.
	if _, err := c.call(ctx, "getServerDefaults", nil); err != nil {
		return err
	}

	options := hdfs.ClientOptionsFromConf(c.conf)
	options.Addresses = c.activeFirst()
	options.User = c.user
	options.NamenodeDialFunc = c.watchedDial("NameNode")
	options.DatanodeDialFunc = c.dialDataNode
	client, err := hdfs.NewClient(options)
	if err != nil {
		return err
	}
	c.defaults, err = client.ServerDefaults()
	if err != nil {
		_ = client.Close()
		return err
	}
	c.client = client
	return nil
}

func (c *cluster) watchedDial(role string) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := c.dial(ctx, network, address)
		if err != nil {
			return nil, &serverError{role, address, err}
		}
		return &watchedConn{Conn: conn, role: role, address: address, patience: c.patience}, nil
	}
}

func (c *cluster) dialDataNode(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := c.watchedDial("DataNode")(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return bufferedConn{conn, bufio.NewReaderSize(conn, packetLead)}, nil
}

// packetLead holds what comes before the data of a packet: its lengths, its header and its checksums.
const packetLead = 1 << 10

// bufferedConn serves the library's small reads of a packet's lead with one system call. Large reads pass the buffer by.
type bufferedConn struct {
	net.Conn
	buffered *bufio.Reader
}

func (b bufferedConn) Read(p []byte) (int, error) { return b.buffered.Read(p) }

// serverError is a failure to reach a server, or to hear from it.
type serverError struct {
	role, address string
	cause         error
}

func (e *serverError) Error() string {
	cause := e.cause
	if operation, ok := errors.AsType[*net.OpError](cause); ok {
		cause = operation.Err
	}
	return fmt.Sprintf("the %s at %s does not answer (%v)", e.role, e.address, cause)
}

// watchedConn gives up on a silent server. It never returns io.EOF, which the library takes for the end of a
// block, and answers by opening that block again, without end.
type watchedConn struct {
	net.Conn
	role, address string
	patience      time.Duration
}

func (w *watchedConn) Read(p []byte) (int, error) {
	_ = w.SetReadDeadline(time.Now().Add(w.patience)) // if it is closed, Read says so
	n, err := w.Conn.Read(p)
	return n, w.failure(err)
}

func (w *watchedConn) Write(p []byte) (int, error) {
	_ = w.SetWriteDeadline(time.Now().Add(w.patience))
	n, err := w.Conn.Write(p)
	return n, w.failure(err)
}

func (w *watchedConn) failure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF):
		err = errHungUp
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = fmt.Errorf("it was silent for %v", w.patience)
	}
	return &serverError{w.role, w.address, err}
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
