package portal

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A screen gets a map of its own shape, with as many tiles as can be read on it.
type screen struct {
	Name   string
	aspect float64 // width over height
	tiles  int
}

func screens() []screen { return []screen{{"wide", 2, 60}, {"phone", 0.5, 16}} }

type drawing struct {
	screen
	Tiles []tile
}

// box is a rectangle, in percentages of the map.
type box struct{ X, Y, Width, Height float64 }

type tile struct {
	entry
	box
	Shade     int     // from 0, for no items, to 4, for the densest
	StalePart float64 // the percentage of its items
}

// treemap gives the largest entries an area each. It grows with the square root
// of their size, so that small ones can still be seen.
func treemap(entries []entry, s screen) drawing {
	entries = slices.SortedFunc(slices.Values(entries), func(a, b entry) int {
		return cmp.Or(max(b.Size, 1)-max(a.Size, 1), b.Items-a.Items, strings.Compare(a.Name, b.Name))
	})
	tiles := make([]tile, min(len(entries), s.tiles))
	weights, densest := make([]float64, len(tiles)), 0.0
	density := func(e entry) float64 { return float64(e.Items) / float64(max(e.Size, 1)) }
	for i := range tiles {
		tiles[i].entry, weights[i] = entries[i], math.Sqrt(float64(max(entries[i].Size, 1)))
		densest = max(densest, density(entries[i]))
	}
	for i, b := range squarify(weights, s.aspect) {
		t := &tiles[i]
		if t.box = b; t.Items > 0 {
			t.Shade, t.StalePart = int(math.Ceil(4*(density(t.entry)/densest))), 100*float64(t.Stale)/float64(t.Items)
		}
	}
	return drawing{s, tiles}
}

// squarify lays falling weights out in rows along the shorter side of what is
// left, ending a row when one more would make its boxes less square.
func squarify(weights []float64, aspect float64) (boxes []box) {
	free := box{0, 0, aspect, 1}
	for len(weights) > 0 {
		scale, side := free.Width*free.Height/sum(weights), min(free.Width, free.Height)
		worst := func(n int) float64 {
			depth := sum(weights[:n]) * scale / side
			return max(weights[0]*scale/depth/depth, depth*depth/(weights[n-1]*scale))
		}
		n := 1
		for n < len(weights) && worst(n+1) <= worst(n) {
			n++
		}
		depth, along, upright := sum(weights[:n])*scale/side, 0.0, free.Width >= free.Height
		for _, weight := range weights[:n] {
			length := weight * scale / depth
			b := box{free.X + along, free.Y, length, depth}
			if upright {
				b = box{free.X, free.Y + along, depth, length}
			}
			boxes, along = append(boxes, box{100 * b.X / aspect, 100 * b.Y, 100 * b.Width / aspect, 100 * b.Height}), along+length
		}
		if weights = weights[n:]; upright {
			free.X, free.Width = free.X+depth, free.Width-depth
		} else {
			free.Y, free.Height = free.Y+depth, free.Height-depth
		}
	}
	return boxes
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
