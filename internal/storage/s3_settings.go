package storage

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"

	"gopkg.in/ini.v1"

	"mrsql/internal/fault"
)

// InstanceRoleVariable opts in to asking the machine's metadata service for credentials.
const InstanceRoleVariable = "MRSQL_S3_INSTANCE_ROLE"

// S3Settings say how to reach S3. They are plain data, and hold secrets: never print them.
type S3Settings struct {
	Endpoint, Region            string
	KeyID, Secret, SessionToken string
	UseInstanceRole             bool
}

// S3Settings returns c.S3 or else reads the standard AWS variables and, for what those leave open, the
// profile's files.
func (c Config) S3Settings() (*S3Settings, error) {
	if c.S3 != nil {
		return c.S3, nil
	}
	name := cmp.Or(os.Getenv("AWS_PROFILE"), "default")
	section := "profile " + name
	if name == "default" {
		section = name
	}
	config, err := awsFile("AWS_CONFIG_FILE", "config")
	if err != nil {
		return nil, err
	}
	keys, err := awsFile("AWS_SHARED_CREDENTIALS_FILE", "credentials")
	if err != nil {
		return nil, err
	}
	if name != "default" && !config.HasSection(section) && !keys.HasSection(name) {
		return nil, fault.New(fault.Data, "AWS_PROFILE names the profile %q, which neither AWS file has", name)
	}
	profile := func(key string) string {
		return cmp.Or(keys.Section(name).Key(key).Value(), config.Section(section).Key(key).Value())
	}
	s := &S3Settings{
		Endpoint: cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), profile("endpoint_url")),
		Region:   cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), profile("region")),
		KeyID:    os.Getenv("AWS_ACCESS_KEY_ID"), Secret: os.Getenv("AWS_SECRET_ACCESS_KEY"), SessionToken: os.Getenv("AWS_SESSION_TOKEN"),
	}
	if s.KeyID == "" {
		s.KeyID = profile("aws_access_key_id")
		s.Secret = profile("aws_secret_access_key")
		s.SessionToken = profile("aws_session_token")
	}
	s.UseInstanceRole, _ = strconv.ParseBool(os.Getenv(InstanceRoleVariable)) // anything else is no opt-in
	return s, nil
}

// awsFile returns the file that a variable names, or that of ~/.aws. One that is missing is empty.
func awsFile(variable, base string) (*ini.File, error) {
	path := os.Getenv(variable)
	if path == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return ini.Empty(), nil
		}
		path = filepath.Join(home, ".aws", base)
	}
	file, err := ini.LoadSources(ini.LoadOptions{Loose: true, AllowNestedValues: true, SpaceBeforeInlineComment: true}, path)
	if err != nil {
		// The parser's own message would quote a line, which may be a secret.
		return nil, fault.New(fault.Data, "%s cannot be read as a file of [profile] headings and name = value lines", path)
	}
	return file, nil
}
