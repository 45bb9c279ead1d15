package storage

import (
	"os"
	"os/user"
	"slices"
	"strings"

	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"mrsql/internal/fault"
)

// hdfsProperties start the names of the properties that a client of HDFS needs. Hadoop's files may also hold
// the keys of other stores, which must not travel to executors.
var hdfsProperties = []string{"dfs.", "fs.default", "fs.permissions.", "hadoop.security.authentication"}

// HadoopSettings say how to reach HDFS, and as whom. They are plain data.
type HadoopSettings struct {
	Properties map[string]string
	User       string
}

// HadoopSettings returns c.Hadoop or else reads Hadoop's variables and configuration files.
func (c Config) HadoopSettings() (*HadoopSettings, error) {
	if c.Hadoop != nil {
		return c.Hadoop, nil
	}
	all, err := hadoopconf.LoadFromEnvironment()
	if err != nil {
		return nil, fault.New(fault.Data, "cannot read Hadoop's configuration: %w", err)
	}
	s := &HadoopSettings{Properties: map[string]string{}, User: os.Getenv("HADOOP_USER_NAME")}
	for name, value := range all {
		if slices.ContainsFunc(hdfsProperties, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			s.Properties[name] = strings.TrimSpace(value)
		}
	}
	if s.User != "" {
		return s, nil
	}

	current, err := user.Current()
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot tell who the user of HDFS is (%w); set HADOOP_USER_NAME", err)
	}
	s.User = current.Username[strings.LastIndexByte(current.Username, '\\')+1:] // without a Windows domain
	return s, nil
}
