package files

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// This file unpacks the XML parts of a DOCX, within limits.

const (
	// MaxUnpacked bounds all the XML that is taken from one DOCX.
	MaxUnpacked  = 50 << 20
	mostElements = 1_500_000
	mostNesting  = 200
)

var errBomb = errors.New("too much XML")

// element is a node of a part. Namespaces are ignored, so that both of the standard's dialects are read.
type element struct {
	name     string
	attrs    []xml.Attr
	text     string
	children []*element
}

// find follows a path of names. Like the other methods, it accepts a nil element.
func (e *element) find(names ...string) *element {
	if e == nil || len(names) == 0 {
		return e
	}
	for _, child := range e.children {
		if child.name == names[0] {
			return child.find(names[1:]...)
		}
	}
	return nil
}

// all returns the children of that name, also those inside content controls.
func (e *element) all(name string) (found []*element) {
	if e == nil {
		return nil
	}
	for _, child := range e.children {
		switch child.name {
		case name:
			found = append(found, child)
		case "sdt", "sdtContent", "customXml":
			found = append(found, child.all(name)...)
		}
	}
	return found
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, a := range e.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

func (e *element) value(names ...string) string { return e.find(names...).attr("val") }

func (e *element) number(names ...string) int {
	n, _ := strconv.Atoi(e.value(names...)) // What is absent counts as 0.
	return n
}

// isOn reads a switch, which is on by just being there.
func (e *element) isOn(names ...string) bool {
	value := e.value(names...)
	return e.find(names...) != nil && value != "0" && value != "false" && value != "off"
}

// by indexes the children of one name by an attribute.
func (e *element) by(name, attr string) map[string]*element {
	index := map[string]*element{}
	for _, child := range e.all(name) {
		index[child.attr(attr)] = child
	}
	return index
}

// parts is an opened DOCX. After its first error, every part is nil.
type parts struct {
	archive  *zip.Reader
	unpacked int64
	elements int
	err      error
}

// open returns a part's root, or nil when there is no such part.
func (p *parts) open(name string) *element {
	if p.err != nil {
		return nil
	}
	file, err := p.archive.Open(name)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			p.err = err
		}
		return nil
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if p.err = err; err != nil {
		return nil
	}
	// archive/zip refuses a part that is longer than it says.
	if p.unpacked += min(info.Size(), MaxUnpacked+1); p.unpacked > MaxUnpacked || info.Size() < 0 {
		p.err = errBomb
		return nil
	}
	root, err := p.parse(file)
	p.err = err
	return root
}

func (p *parts) parse(part io.Reader) (*element, error) {
	decoder := xml.NewDecoder(transform.NewReader(part, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := []*element{{}}
	for {
		token, err := decoder.Token()
		top := open[len(open)-1]
		if errors.Is(err, io.EOF) && len(top.children) > 0 {
			return top.children[0], nil
		} else if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if p.elements++; p.elements > mostElements || len(open) > mostNesting {
				return nil, errBomb
			}
			e := &element{name: token.Name.Local, attrs: token.Attr}
			top.children, open = append(top.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if top.name == "t" && top.text == "" {
				top.text = string(token)
			}
		}
	}
}

// relations is what a part refers to: other parts by their type, and addresses by their id.
type relations struct {
	parts     map[string][]string
	addresses map[string]string
}

func (p *parts) relationsOf(name string) relations {
	dir, base := path.Split(name)
	r := relations{map[string][]string{}, map[string]string{}}
	for _, relation := range p.open(dir + "_rels/" + base + ".rels").all("Relationship") {
		target, kind := relation.attr("Target"), path.Base(relation.attr("Type"))
		switch {
		case relation.attr("TargetMode") == "External":
			r.addresses[relation.attr("Id")] = target
		case strings.HasPrefix(target, "/"):
			r.parts[kind] = append(r.parts[kind], target[1:])
		default:
			r.parts[kind] = append(r.parts[kind], path.Join(dir, target))
		}
	}
	return r
}

// first opens the first of some parts, if there are any.
func (p *parts) first(names []string) *element {
	if len(names) == 0 {
		return nil
	}
	return p.open(names[0])
}
