package store

import "github.com/memo/memo/gateway/internal/database"

// Locks are taken in this order: people, an account, a workspace or a member.

// peopleLocks cover deposits too, because a first deposit makes an account.
func peopleLocks() []database.Lock { return []database.Lock{{Name: "people"}} }

// accountLocks are for a change to an account's bindings, or to several of its
// workspaces.
func accountLocks(accountID string) []database.Lock {
	return []database.Lock{{Name: "account " + accountID}}
}

func workspaceLocks(ownerID, workspaceID string) []database.Lock {
	return locksWithin(ownerID, "workspace "+workspaceID)
}

func locksWithin(accountID, name string) []database.Lock {
	return []database.Lock{{Name: "account " + accountID, Shared: true}, {Name: name}}
}
