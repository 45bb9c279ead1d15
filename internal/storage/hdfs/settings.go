package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// Hadoop's defaults.
const (
	defaultPort  = "8020"
	defaultUmask = "022"
)

var (
	errKerberos  = errors.New("the cluster requires Kerberos, which mrsql does not support; copy the data out with hdfs dfs -get")
	errNoDefault = errors.New("fs.defaultFS names no HDFS; set HADOOP_CONF_DIR, or write hdfs://host:port/path")
)

// settings is what Hadoop's configuration files and the environment say.
type settings struct {
	conf  hadoopconf.HadoopConf
	user  string
	umask fs.FileMode
}

func loadSettings(config storage.Config) (settings, error) {
	hadoop, err := config.HadoopSettings()
	if err != nil {
		return settings{}, err
	}
	conf := hadoop.Properties

	mask := cmp.Or(conf["fs.permissions.umask-mode"], defaultUmask)
	umask, err := strconv.ParseUint(mask, 8, 9)
	if err != nil {
		return settings{}, fault.New(fault.Data, "Hadoop's fs.permissions.umask-mode is %q; write it in octal, such as 022", mask)
	}
	return settings{conf: conf, user: hadoop.User, umask: fs.FileMode(umask)}, nil
}

// canonical returns the one spelling of a URL's host part: a name service, or a host with its port.
func (s settings) canonical(written string) (string, error) {
	if written == "" {
		defaultFS, err := url.Parse(cmp.Or(s.conf["fs.defaultFS"], s.conf["fs.default.name"]))
		if err != nil || defaultFS.Scheme != "hdfs" || defaultFS.Host == "" {
			return "", errNoDefault
		}
		written = defaultFS.Host
	}
	if s.conf.NamenodesForNameservice(written) != nil {
		return written, nil
	}
	parsed, err := url.Parse("hdfs://" + written)
	if err != nil || parsed.Host != written || parsed.Hostname() == "" {
		return "", fmt.Errorf("%q is neither a host with its port nor a name service", written)
	}
	return net.JoinHostPort(strings.ToLower(parsed.Hostname()), cmp.Or(parsed.Port(), defaultPort)), nil
}

// nameNodes returns the addresses that serve an authority.
func (s settings) nameNodes(authority string) []string {
	addresses := s.conf.NamenodesForNameservice(authority)
	if addresses == nil {
		return []string{authority}
	}
	return addresses
}

func (s settings) usesKerberos() bool {
	return strings.EqualFold(s.conf["hadoop.security.authentication"], "kerberos")
}
