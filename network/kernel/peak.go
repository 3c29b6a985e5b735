package kernel

// Peak does about that many multiply-adds on registers alone. Timing it gives
// the speed that no kernel on this path can pass.
func Peak(multiplyAdds int) { active.peak(multiplyAdds) }

func peakGo(multiplyAdds int) float32 {
	var a, b, c, d, e, f, g, h float32
	for x := float32(multiplyAdds); multiplyAdds > 0; multiplyAdds -= 8 {
		a, b, c, d, e, f, g, h = a*x+1, b*x+2, c*x+3, d*x+4, e*x+5, f*x+6, g*x+7, h*x+8
	}
	return a + b + c + d + e + f + g + h
}
