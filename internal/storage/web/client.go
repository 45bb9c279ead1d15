package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"mrsql/internal/fault"
)

const (
	mostRedirects = 20
	// idleConnections is more than the ranges that are fetched at once, so that none of them has to connect again.
	idleConnections = 128
)

// patience is how long a connection or a reply may make no progress. A server has four times that to begin its
// reply, which it may have to compute. Tests shorten it.
var patience = 15 * time.Second

var errStalled = errors.New("the transfer stalled")

// parseURL says nothing of what is wrong, since that would quote the secrets.
func parseURL(name, whole string) (*url.URL, error) {
	if isHidden(whole) {
		return nil, fault.New(fault.Query, "'%s' has %s where its password or query was left out; give the whole URL", name, fault.Hidden)
	}
	address, err := url.Parse(strings.ReplaceAll(whole, " ", "%20"))
	if err != nil || address.Host == "" {
		return nil, fault.New(fault.Query, "'%s' is not a valid URL; write %% as %%25, and in a password also / ? and # as %%XX", name)
	}
	return address, nil
}

// newClient speaks HTTP/1.1, so that ranges do not share one connection's window.
func newClient(confined bool) *http.Client {
	proxy := proxyFromEnvironment()
	client := &http.Client{
		CheckRedirect: followRedirect,
		Transport: &http.Transport{
			Proxy:               func(request *http.Request) (*url.URL, error) { return proxy(request.URL) },
			DialContext:         (&net.Dialer{Timeout: patience}).DialContext,
			TLSHandshakeTimeout: patience,
			MaxIdleConnsPerHost: idleConnections,
			DisableCompression:  true,
		},
	}
	if confined {
		client.CheckRedirect = refuseRedirect
	}
	return client
}

// proxyFromEnvironment adds curl's all_proxy to the variables that Go knows.
func proxyFromEnvironment() func(*url.URL) (*url.URL, error) {
	config := httpproxy.FromEnvironment()
	all := cmp.Or(os.Getenv("all_proxy"), os.Getenv("ALL_PROXY"))
	config.HTTPProxy = cmp.Or(config.HTTPProxy, all)
	config.HTTPSProxy = cmp.Or(config.HTTPSProxy, all)
	return config.ProxyFunc()
}

// followRedirect gives the password only to the server that it was meant for, and the query to none.
func followRedirect(next *http.Request, before []*http.Request) error {
	if len(before) > mostRedirects {
		return fault.New(fault.Data, "it redirects more than %d times", mostRedirects)
	}
	next.Header.Del("Referer")
	first := before[0].URL
	if next.URL.User == nil && next.URL.Scheme == first.Scheme && next.URL.Host == first.Host {
		next.URL.User = first.User
	}
	return nil
}

func refuseRedirect(*http.Request, []*http.Request) error {
	return fault.New(fault.Denied,
		"it redirects, and this connection fetches only what mrsql.sql declares; declare the URL that it leads to")
}

// get returns a reply of any status, whose body fails if it stalls.
func get(ctx context.Context, client *http.Client, address *url.URL, header http.Header) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	request := &http.Request{Method: http.MethodGet, URL: address, Header: header}
	header.Set("User-Agent", "mrsql")
	header.Set("Accept", "*/*")
	header.Set("Accept-Encoding", "identity")

	stall := time.AfterFunc(4*patience, func() { cancel(errStalled) })
	reply, err := client.Do(request.WithContext(ctx))
	stall.Stop()
	if err != nil {
		cancel(nil)
		return nil, transportFailure(err)
	}
	reply.Body = &watchedBody{body: reply.Body, stall: stall, cancel: cancel}
	return reply, nil
}

// watchedBody times each read, and marks its failures as passing.
type watchedBody struct {
	body   io.ReadCloser
	stall  *time.Timer
	cancel context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.stall.Reset(patience)
	defer b.stall.Stop()
	n, err := b.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, transportFailure(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}
