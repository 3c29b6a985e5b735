package arrays

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"
	"testing"
)

func TestAPhotographIsReadUpright(t *testing.T) {
	// Six flat blocks, three across and two down, which JPEG keeps exactly.
	const block, step = 8, 32
	stored := image.NewGray(image.Rect(0, 0, 3*block, 2*block))
	for i := range stored.Pix {
		stored.Pix[i] = uint8(step * (1 + i%stored.Stride/block + i/stored.Stride/block*3))
	}
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, stored, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	for tag, want := range map[byte]string{
		1: "123/456/", 2: "321/654/", 3: "654/321/", 4: "456/123/",
		5: "14/25/36/", 6: "41/52/63/", 7: "63/52/41/", 8: "36/25/14/", 9: "123/456/",
	} {
		exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(tag) + "\x00\x00\x00\x00\x00\x00"
		s, rows, err := files{"cat/1.jpg": slices.Insert(bytes.Clone(plain.Bytes()), 2, []byte(exif)...)}.rows(t, "", Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		for y := 0; y < s.Shape.Height; y += block {
			for x := 0; x < s.Shape.Width; x += block {
				got = append(got, '0'+byte(rows[0].Values[y*s.Shape.Width+x]/step))
			}
			got = append(got, '/')
		}
		if string(got) != want {
			t.Errorf("orientation %d: got %s, want %s", tag, got, want)
		}
	}
}
