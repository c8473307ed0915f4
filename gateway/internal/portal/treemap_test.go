package portal

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBoxesFillTheMapInProportionWithoutOverlap(t *testing.T) {
	const slack = 1e-6
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		weights := make([]float64, 1+r.IntN(60))
		for i := range weights {
			weights[i] = 1 + math.Pow(r.Float64(), 6)*200
		}
		slices.Sort(weights)
		slices.Reverse(weights)
		boxes := squarify(weights, 0.5+2*r.Float64())
		for i, a := range boxes {
			if want := 100 * 100 * weights[i] / sum(weights); math.Abs(a.Width*a.Height-want) > slack || max(a.X+a.Width, a.Y+a.Height) > 100+slack {
				t.Fatalf("%+v should lie in the map, with an area of %f", a, want)
			}
			for _, b := range boxes[:i] {
				if min(a.X+a.Width, b.X+b.Width)-max(a.X, b.X) > slack && min(a.Y+a.Height, b.Y+b.Height)-max(a.Y, b.Y) > slack {
					t.Fatalf("%+v overlaps %+v", a, b)
				}
			}
		}
	}
}
