package wire

// ApplyFirst stops where a kill would, with n changes made and nothing tidied.
func (p *Plan) ApplyFirst(n int) error {
	first := Plan{Changes: p.Changes[:n], stateDir: p.stateDir, gitDir: p.gitDir, record: p.record}
	if first.record == nil { // an uninstall keeps it to the end
		var err error
		if first.record, err = loadRecord(p.stateDir); err != nil {
			return err
		}
	}
	return first.Apply()
}
