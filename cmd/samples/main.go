// Command samples writes the made-up data of the manual's three walks into a new folder:
// the table fruit.csv, the folder of images shapes, and the sensor log motion.csv.
//
//	go run ./cmd/samples FOLDER
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: samples FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1], rand.New(rand.NewPCG(1, 1))); err != nil {
		fmt.Fprintln(os.Stderr, "samples:", err)
		os.Exit(1)
	}
}

func write(folder string, random *rand.Rand) error {
	return cmp.Or(
		save(filepath.Join(folder, "fruit.csv"), fruit(random)),
		save(filepath.Join(folder, "motion.csv"), motion(random)),
		saveShapes(filepath.Join(folder, "shapes"), random),
	)
}

// save replaces no file.
func save(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return cmp.Or(err, file.Close())
}

func fruit(random *rand.Rand) []byte {
	kinds := []struct {
		name    string
		grams   float64
		colours [2]string
	}{{"apple", 170, [2]string{"green", "red"}}, {"lime", 65, [2]string{"green", "green"}}, {"plum", 70, [2]string{"red", "purple"}}}
	table := []byte("grams,colour,waxed,fruit\n")
	for range 300 {
		kind := kinds[random.IntN(len(kinds))]
		grams := kind.grams * math.Exp(0.25*random.NormFloat64())
		table = fmt.Appendf(table, "%.0f,%s,%s,%s\n", grams, kind.colours[random.IntN(2)], []string{"yes", "no"}[random.IntN(2)], kind.name)
	}
	return table
}

// motion is an accelerometer at 50 Hz. Each subject has a pace and a vigour of their own.
func motion(random *rand.Rand) []byte {
	const subjects, stepsEach, rate = 10, 1024, 50
	activities := []struct {
		name         string
		hertz, swing float64
	}{{"resting", 0.3, 0.05}, {"walking", 1.8, 0.3}, {"running", 2.8, 0.6}}
	log := []byte("subject,time,x,y,z,activity\n")
	for subject := range subjects {
		pace, vigour := 0.85+0.3*random.Float64(), 0.6+0.8*random.Float64()
		for step := range len(activities) * stepsEach {
			activity, time := activities[step/stepsEach], float64(step)/rate
			phase, swing := 2*math.Pi*activity.hertz*pace*time, activity.swing*vigour
			noisy := func(value float64) float64 { return value + 0.1*random.NormFloat64() }
			log = fmt.Appendf(log, "%d,%.2f,%.3f,%.3f,%.3f,%s\n", subject+1, time,
				noisy(swing*math.Sin(phase/2)), noisy(swing*math.Cos(phase)/2), noisy(1+swing*math.Sin(phase)), activity.name)
		}
	}
	return log
}

func saveShapes(folder string, random *rand.Rand) error {
	// Each outline gives a point's distance from it, for a shape of some radius.
	outlines := []struct {
		name     string
		distance func(x, y, radius float64) float64
	}{
		{"cross", func(x, y, radius float64) float64 { return max(min(x, y), max(x, y)-radius) }},
		{"ring", func(x, y, radius float64) float64 { return math.Abs(math.Hypot(x, y) - radius) }},
		{"square", func(x, y, radius float64) float64 { return math.Abs(max(x, y) - radius) }},
	}
	const side, count = 16, 900
	for number := range count {
		outline, picture := outlines[number%len(outlines)], image.NewGray(image.Rect(0, 0, side, side))
		middleX, middleY, radius := 5.5+4*random.Float64(), 5.5+4*random.Float64(), 3+2*random.Float64()
		for i := range picture.Pix {
			distance := outline.distance(math.Abs(float64(i%side)-middleX), math.Abs(float64(i/side)-middleY), radius)
			picture.Pix[i] = uint8(195*min(max(1.3-distance, 0), 1) + 60*random.Float64())
		}
		var file bytes.Buffer
		path := filepath.Join(folder, outline.name, fmt.Sprintf("%03d.png", number))
		if err := cmp.Or(png.Encode(&file, picture), save(path, file.Bytes())); err != nil {
			return err
		}
	}
	return nil
}
