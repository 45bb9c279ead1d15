package hdfs

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Hadoop's RPC, version 9, with simple authentication. The numbers of the fields are those of RpcHeader.proto,
// IpcConnectionContext.proto, ProtobufRpcEngine.proto and ClientNamenodeProtocol.proto.
const (
	preamble       = "hrpc\x09\x00\x00"
	clientProtocol = "org.apache.hadoop.hdfs.protocol.ClientProtocol"
	protobufKind   = 2
	contextCallID  = -3
	clientIDLength = 16
	// longestReply is far more than a stack trace takes.
	longestReply = 1 << 20
	// writeAndEnter is the FsAction that changing a folder takes.
	writeAndEnter = 3
)

var errNoNameNode = errors.New("what listens there is no NameNode; give its RPC port, not that of its web pages")

// renameExclusive moves a file or a folder in one step, or fails with fs.ErrExist. It is the call that
// Hadoop's FileContext makes for Rename.NONE, and so the one that Spark commits to a Delta table with.
func (c *cluster) renameExclusive(from, to string) error {
	const overwrite = 0
	_, err := c.call(context.Background(), "rename2", message{}.text(1, from).text(2, to).number(3, overwrite))
	return err
}

// isClosed reports whether no program is writing a file.
func (c *cluster) isClosed(ctx context.Context, file string) (bool, error) {
	reply, err := c.call(ctx, "isFileClosed", message{}.text(1, file))
	return reply.numberAt(1) != 0, err
}

// checkWritable fails unless the user may add to a folder, and remove from it.
func (c *cluster) checkWritable(folder string) error {
	_, err := c.call(context.Background(), "checkAccess", message{}.text(1, folder).number(2, writeAndEnter))
	return err
}

// call asks the NameNodes in turn, until it finds the active one.
func (c *cluster) call(ctx context.Context, method string, request message) (reply message, err error) {
	for _, address := range c.activeFirst() {
		reply, err = c.callAt(ctx, address, method, request)
		_, silent := errors.AsType[*serverError](err)
		if !silent && exceptionOf(err) != standbyException {
			c.active.Store(int32(slices.Index(c.addresses, address)))
			break
		}
	}
	return reply, err
}

func (c *cluster) activeFirst() []string {
	active := c.active.Load()
	return slices.Concat(c.addresses[active:], c.addresses[:active])
}

func (c *cluster) callAt(ctx context.Context, address, method string, request message) (message, error) {
	conn, err := c.watchedDial("NameNode")(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	clientID := rand.Text()[:clientIDLength]
	header := func(callID int64) message {
		return message{}.number(1, protobufKind).number(2, 0).number(3, protowire.EncodeZigZag(callID)).text(4, clientID)
	}
	user := message{}.text(1, c.user)
	greeting := packet(header(contextCallID), message{}.text(2, string(user)).text(3, clientProtocol))
	question := packet(header(0), message{}.text(1, method).text(2, clientProtocol).number(3, 1), request)
	if _, err := conn.Write(slices.Concat([]byte(preamble), greeting, question)); err != nil {
		return nil, err
	}
	return readReply(conn)
}

func packet(messages ...message) []byte {
	var body []byte
	for _, m := range messages {
		body = protowire.AppendBytes(body, m)
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

func readReply(r io.Reader) (message, error) {
	var length uint32
	if err := binary.Read(r, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	if length > longestReply {
		return nil, errNoNameNode
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(r, body); err != nil {
		return nil, err
	}

	const statusField, classField, traceField = 2, 4, 5
	first, n := protowire.ConsumeBytes(body)
	header := message(first)
	if header.field(statusField) == nil {
		return nil, errNoNameNode
	}
	if header.numberAt(statusField) != 0 {
		return nil, &exception{class: header.textAt(classField), trace: header.textAt(traceField)}
	}
	reply, _ := protowire.ConsumeBytes(body[n:])
	return reply, nil
}

// exception is a NameNode's refusal of a call. It has the methods of the library's own.
type exception struct{ class, trace string }

func (e *exception) Error() string     { return e.class }
func (e *exception) Exception() string { return e.class }
func (e *exception) Message() string   { return e.trace }

func (e *exception) Is(target error) bool {
	switch exceptionOf(e) {
	case "FileNotFoundException":
		return target == fs.ErrNotExist
	case "FileAlreadyExistsException":
		return target == fs.ErrExist
	case "AccessControlException":
		return target == fs.ErrPermission
	}
	return false
}

// message is an encoded protocol buffer.
type message []byte

func (m message) text(field protowire.Number, value string) message {
	return protowire.AppendString(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) number(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) textAt(field protowire.Number) string {
	value, _ := protowire.ConsumeString(m.field(field))
	return value
}

func (m message) numberAt(field protowire.Number) uint64 {
	value, _ := protowire.ConsumeVarint(m.field(field))
	return value
}

// field returns the encoded value of a field, or nil.
func (m message) field(wanted protowire.Number) []byte {
	for {
		number, _, length := protowire.ConsumeField(m)
		if length < 0 {
			return nil
		}
		if number == wanted {
			return m[protowire.SizeTag(number):length]
		}
		m = m[length:]
	}
}
