package llm

// Price is in US dollars for a million tokens.
type Price struct {
	Input        float64 `json:"input"`
	Output       float64 `json:"output"`
	Cached       float64 `json:"cached"`
	CacheWritten float64 `json:"cache_written"`
}

// Of returns what so many tokens cost, in dollars.
func (p Price) Of(u Usage) float64 {
	fresh := u.Input - u.Cached - u.CacheWritten
	return (float64(fresh)*p.Input + float64(u.Cached)*p.Cached + float64(u.CacheWritten)*p.CacheWritten + float64(u.Output)*p.Output) / 1e6
}
