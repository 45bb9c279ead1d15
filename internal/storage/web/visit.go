package web

import (
	"context"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// Access is what another process needs to go on with a Visit. It holds secrets.
type Access struct {
	// URLs holds the whole URL of each name.
	URLs map[string]string
	// Confined refuses redirects, which lead to URLs that nobody declared.
	Confined bool
}

// Visit is one statement's use of URLs. It is safe for concurrent use.
type Visit struct {
	disk storage.FS

	mu        sync.Mutex
	access    Access
	resources map[string]*resource
	client    *http.Client
	// alone ends when the visit meets its second URL.
	alone    context.Context
	endAlone context.CancelFunc
}

type visitKey struct{}

// Begin returns a context in which URLs can be read until the visit ends. Downloads go to the scratch files of disk.
func Begin(ctx context.Context, disk storage.FS, access Access) (context.Context, *Visit) {
	v := &Visit{disk: disk, access: access}
	return context.WithValue(ctx, visitKey{}, v), v
}

func visitOf(ctx context.Context) *Visit {
	v, _ := ctx.Value(visitKey{}).(*Visit)
	return v
}

// End frees the downloads and the connections.
func (v *Visit) End() {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, r := range v.resources {
		r.close()
	}
	if v.client != nil {
		v.client.CloseIdleConnections()
	}
}

// AccessOf returns the Access of a context's visit.
func AccessOf(ctx context.Context) Access {
	v := visitOf(ctx)
	if v == nil {
		return Access{}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return Access{URLs: maps.Clone(v.access.URLs), Confined: v.access.Confined}
}

// Name returns the name by which the context's visit knows a URL, such as https://host/a.csv?…, and any other path as it is.
func Name(ctx context.Context, path string) string {
	v := visitOf(ctx)
	if v == nil || !storage.IsWeb(path) || isHidden(path) {
		return path
	}
	v.mu.Lock()
	defer v.mu.Unlock()

	// The query is the archive's, though the path goes on inside it.
	place, query, _ := strings.Cut(path, "?")
	archive, inside := storage.SplitWebArchive(place)
	if inside == "" {
		return v.name(path)
	}
	name := v.name(archive+"?"+query) + inside
	v.access.URLs[name] = path
	return name
}

// name numbers the URLs that differ only in their secrets.
func (v *Visit) name(url string) string {
	if v.access.URLs == nil {
		v.access.URLs = map[string]string{}
	}
	if before, _, found := strings.Cut(url, "#"); found && !strings.Contains(url[len(before):], "@") {
		url = before
	}
	url = strings.TrimSuffix(url, "?")

	mark := fault.Hidden
	for n := 2; ; n++ {
		name := fault.HideSecrets(url, func(string) string { return mark })
		if name == url {
			return url
		}
		if known, taken := v.access.URLs[name]; !taken || known == url {
			v.access.URLs[name] = url
			return name
		}
		mark = fault.Hidden + strconv.Itoa(n)
	}
}

func isHidden(name string) bool {
	return strings.Contains(name, "?"+fault.Hidden) || strings.Contains(name, "://"+fault.Hidden)
}

// find returns what is at the URL of a name, which only the first call in a visit asks the server.
func find(ctx context.Context, name string) (*resource, error) {
	v := visitOf(ctx)
	if v == nil {
		return nil, fault.New(fault.Query, "'%s' cannot be read here: only a statement reads URLs", name)
	}
	r, err := v.resource(Name(ctx, name))
	if err != nil {
		return nil, err
	}
	return r, r.meet(ctx)
}

func (v *Visit) resource(name string) (*resource, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if r := v.resources[name]; r != nil {
		return r, nil
	}
	address, err := parseURL(name, v.urlOf(name))
	if err != nil {
		return nil, err
	}

	if v.client == nil {
		v.client = newClient(v.access.Confined)
		v.resources = map[string]*resource{}
		v.alone, v.endAlone = context.WithCancel(context.Background())
	} else {
		v.endAlone()
	}
	v.resources[name] = &resource{name: name, address: address, client: v.client, disk: v.disk, alone: v.alone}
	return v.resources[name], nil
}

func (v *Visit) urlOf(name string) string {
	if url, found := v.access.URLs[name]; found {
		return url
	}
	return name
}
