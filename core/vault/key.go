package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"regexp"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

const (
	keyBytes = 32
	// Values are padded to a multiple of padTo, so that the file does not tell how long a password is.
	padding, padTo = "\x00", 64
)

// validID matches what rand.Text returns.
var validID = regexp.MustCompile(`^[A-Z2-7]{26,64}$`)

// key seals and opens the entries of the file with this header, by AES-256-GCM.
type key struct {
	header
	aead            cipher.AEAD
	fromEnvironment bool
}

// newKey gives a secret its own header.
func newKey(secret []byte, stretched *stretching) *key {
	k := keyFor(header{ID: rand.Text(), Argon2id: stretched}, secret)
	k.Check = k.aead.Seal(nil, nil, nil, k.binding(Entry{}))
	return k
}

// keyFor needs a secret of keyBytes, which is all that could make the cipher fail.
func keyFor(h header, secret []byte) *key {
	block, _ := aes.NewCipher(secret)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return &key{header: h, aead: aead}
}

func (k *key) fits() bool {
	_, err := k.aead.Open(nil, nil, k.Check, k.binding(Entry{}))
	return err == nil
}

// binding is what a value is sealed to: editing any of it in the file spoils the value, and cannot move it.
func (k *key) binding(e Entry) (bound []byte) {
	for _, part := range []string{"errand vault 1", k.ID, e.Kind, e.Name, e.Site, e.Label} {
		bound = append(binary.BigEndian.AppendUint32(bound, uint32(len(part))), part...)
	}
	return bound
}

func (k *key) seal(e Entry) sealedEntry {
	padded := e.Value + strings.Repeat(padding, padTo-len(e.Value)%padTo)
	e.Value, e.Label = "", strings.ToValidUTF8(e.Label, "") // JSON would change such a label, and so spoil the value
	return sealedEntry{e, k.aead.Seal(nil, nil, []byte(padded), k.binding(e))}
}

func (k *key) open(e sealedEntry) (string, error) {
	padded, err := k.aead.Open(nil, nil, e.Sealed, k.binding(e.Entry))
	if err != nil {
		return "", spoilt(e.Entry)
	}
	return strings.TrimRight(string(padded), padding), nil
}

// stretching is how Argon2id turns a passphrase into a key.
type stretching struct {
	Salt      []byte `json:"salt"`
	Passes    uint32 `json:"passes"`
	MemoryKiB uint32 `json:"memory_kib"`
	Lanes     uint8  `json:"lanes"`
}

// newStretching follows RFC 9106's choice for computers with little memory to spare.
func newStretching() *stretching {
	return &stretching{Salt: random(16), Passes: 3, MemoryKiB: 64 << 10, Lanes: 4}
}

// sane keeps a damaged file from taking all of the computer's memory or time.
func (s *stretching) sane() bool {
	return len(s.Salt) >= 16 && s.Passes >= 1 && s.Passes <= 16 && s.MemoryKiB <= 1<<20 && s.Lanes >= 1
}

// secret normalises the passphrase, since keyboards differ in how they spell an accent.
func (s *stretching) secret(passphrase string) []byte {
	return argon2.IDKey(norm.NFC.Bytes([]byte(passphrase)), s.Salt, s.Passes, s.MemoryKiB, s.Lanes, keyBytes)
}

func random(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // it never fails
	return data
}
