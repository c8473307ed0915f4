package workspace

// IsLikelyFalse reports whether a stale item has lost a term, or its code.
func (r *Reading) IsLikelyFalse() bool { return r.State == Stale && (len(r.Gone) > 0 || r.Removed) }
