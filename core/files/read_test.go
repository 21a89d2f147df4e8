package files_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"errand/core/files"
)

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or misplaced in\n%s", part, text)
		}
	}
}

func encoded(e encoding.Encoding, text string) []byte {
	return must(e.NewEncoder().Bytes([]byte(text)))
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	for _, e := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)} {
		if got := must(files.Parse(t.Context(), "A.CSV", encoded(e, "Zoë\x00,日本\r\n😀,2\r"))).Text(); got != "Zoë,日本\n😀,2\n" {
			t.Errorf("%v was read as %q", e, got)
		}
	}
}

func TestWhatLibreOfficeWrites(t *testing.T) {
	t.Parallel()
	docx := must(files.Read(t.Context(), "testdata/sample.docx")).Text()
	wantInOrder(t, docx, "Header: Example Bank", "# Statement", "The official fifth floor. Привет, мир. 日本語の文章。[^f2]",
		"| Rent for the office<br>in January | 900.00 |  | 100.00 |\n| Refund |  | 25.00 | 125.00 |\n| Total |  |  | 125.00 |",
		"1. Fees", "   a) Monthly", "   b) Yearly", "2. Notice", "The left column", "[^f2]: Subject to change.", "Footer: Confidential")
	pdf := must(files.Read(t.Context(), "testdata/sample.pdf")).Text()
	wantInOrder(t, pdf, "--- Page 1 ---\nExample Bank\nStatement\nThe official fifth floor. Привет, мир. 日本語の文章。",
		"Item | Debit | Credit | Balance\nRent for the office<br>in January | 900.00 |  | 100.00\nRefund |  | 25.00 | 125.00\nTotal |  |  | 125.00",
		"The left column", "narrow lines.", "The right column", "Confidential")
}

func TestADOCXKeepsItsStructure(t *testing.T) {
	w := workspace(t)
	const table = "| A | B |\n| --- | --- |\n| 日本<br>a\\|b |  |"
	must(w.Write(t.Context(), "a.docx", "## Отчёт\n\n**Bold** <i>&amp; \\* [site](https://example.com/?a&b) [disk](file:///a)\x01\n\n"+table+"\n\n3. Three\n   - Inner\n4. Four\n\nThen\n\n1. One"))
	wantInOrder(t, must(files.Read(t.Context(), w.Path("a.docx"))).Text(),
		"## Отчёт", "Bold <i>& * [site](https://example.com/?a&b) disk", table, "3. Three", "   - Inner", "4. Four", "1. One")
}

// blankPDF has so many pages with nothing to read, as a scan has.
func blankPDF(pages int) []byte {
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count %d/Kids[%s]>>endobj\n"+
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>", pages, strings.Repeat("3 0 R ", pages))
}

// wordFile claims to unpack to so many bytes, whatever it holds.
func wordFile(xml string, claimed int) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	packer := must(flate.NewWriter(must(archive.CreateRaw(&zip.FileHeader{
		Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: uint64(claimed), Flags: 0x8, CompressedSize64: 1 << 10,
	})), flate.BestSpeed))
	must(packer.Write([]byte(xml)))
	must(0, errors.Join(packer.Close(), archive.Close()))
	return out.Bytes()
}

func TestAnUnreadableFileNamesItsCause(t *testing.T) {
	t.Parallel()
	deep := strings.Repeat("<a>", 5000)
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"locked.pdf":   {must(os.ReadFile("testdata/locked.pdf")), "needs a password"},
		"scan.pdf":     {blankPDF(2), "it is a scan"},
		"long.pdf":     {blankPDF(files.MaxPages + 1), "limit of 2000"},
		"cut.pdf":      {must(os.ReadFile("testdata/sample.pdf"))[:4000], "is damaged"},
		"page.pdf":     {[]byte("<html>Please sign in"), "not a PDF"},
		"empty.pdf":    {nil, "is empty"},
		"locked.docx":  {[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "encrypted"},
		"cut.docx":     {must(os.ReadFile("testdata/sample.docx"))[:4000], "is damaged"},
		"bomb.docx":    {wordFile("<a/>", 4<<30), "unpacks to more than"},
		"liar.docx":    {wordFile("<document><body>"+strings.Repeat(" ", 1<<16), 100), "is damaged"},
		"deep.docx":    {wordFile(deep, len(deep)), "unpacks to more than"},
		"text.png":     {[]byte("hello"), "not a PNG or JPEG"},
		"sheet.xlsx":   {[]byte("PK"), "Save it as CSV"},
		"sheet.csv":    {must(os.ReadFile("testdata/sample.docx")), "Office file"},
		"french.txt":   {encoded(charmap.Windows1252, "Le café est fermé à Noël et pendant les vacances de l'été."), "windows-1252"},
		"russian.txt":  {encoded(charmap.Windows1251, "Это письмо было сохранено в старой кодировке, и его не прочитать."), "windows-1251"},
		"japanese.txt": {encoded(japanese.ShiftJIS, "これは日本語の文章です。古い文字コードで保存されています。"), "Shift_JIS"},
		"bare.txt":     {encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "привет"), "UTF-16 without"},
	} {
		if _, err := files.Parse(t.Context(), name, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", name, err, c.want)
		}
	}
	huge := filepath.Join(t.TempDir(), "huge.txt")
	must(0, errors.Join(os.WriteFile(huge, nil, 0o600), os.Truncate(huge, files.MaxText+1)))
	_, err := files.Read(t.Context(), huge)
	wantProblem(t, err, "limit of 20 MB")

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := files.Parse(stopped, "a.pdf", blankPDF(3)); !errors.Is(err, context.Canceled) {
		t.Errorf("after Stop, got %v", err)
	}
}

func TestAPictureIsShrunkOntoWhite(t *testing.T) {
	var transparent bytes.Buffer
	must(0, png.Encode(&transparent, image.NewNRGBA(image.Rect(0, 0, 3136, 20))))
	picture := must(jpeg.Decode(bytes.NewReader(must(files.Parse(t.Context(), "a.png", transparent.Bytes())).Picture)))
	if red, _, _, _ := picture.At(5, 5).RGBA(); picture.Bounds().Size() != image.Pt(1568, 10) || red < 0xf000 {
		t.Errorf("the picture is %v, of colour %v", picture.Bounds(), picture.At(5, 5))
	}
}

func TestASelectionStaysWithinItsBudget(t *testing.T) {
	doc := files.Document{Paged: true}
	for i := range 300 {
		doc.Pages = append(doc.Pages, strings.Repeat("обычная страница ", 50)+map[int]string{211: "Late\nfee of ten euros"}[i])
	}
	for _, budget := range []int{1500, 60_000} {
		for _, chosen := range []files.Selection{doc.Distinctive(budget), doc.Matching([]string{"late fee", "страница"}, budget)} {
			if wantInOrder(t, chosen.Text, "--- Page 1 ---", "--- Page 212 ---", "ten euros"); files.Length(chosen.Text) > budget {
				t.Errorf("%d characters were chosen of %d", files.Length(chosen.Text), budget)
			}
		}
	}
}
