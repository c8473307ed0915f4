package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
)

const (
	localAccount = "local"
	keyFields    = "k.id, k.name, m.name, k.read_only, k.created"
)

func keyColumns(k *api.Key) scan.Into {
	return scan.Into{&k.ID, &k.Name, &k.Member, &k.ReadOnly, scan.Time(&k.Created)}
}

// LocalKey returns a new key of the local account's first member, making both
// if they do not exist.
func (s *Store) LocalKey(ctx context.Context, memberName string) (string, error) {
	return write(ctx, s, func(t *tx) (string, error) {
		accountID := t.ensureAccount(localAccount)
		members := t.members(accountID)
		if len(members) == 0 {
			first, err := t.addMember(accountID, cmp.Or(strings.TrimSpace(memberName), localAccount))
			if err != nil {
				return "", err
			}
			members = append(members, first)
		}
		key := t.addKey(members[0], api.NewKey{Name: localAccount})
		t.audit(operator(accountID), "key.created", labelled(key.ID, key.Name))
		return key.Secret, nil
	})
}

// RenameLocal names that member. It takes no write lock if they have the name already.
func (s *Store) RenameLocal(ctx context.Context, name string) (renamed bool, err error) {
	if name, err = requiredName("the member's name", name); err != nil {
		return false, err
	}
	id, err := read(ctx, s, func(t *tx) (id string, _ error) {
		t.Get(scan.Into{&id}, `SELECT m.id FROM members m JOIN accounts a ON a.id = m.account_id WHERE a.name = $1 AND m.name <> $2`, localAccount, name)
		return id, nil
	})
	if err != nil || id == "" {
		return false, err
	}
	return write(ctx, s, func(t *tx) (bool, error) {
		t.Exec(`UPDATE members SET name = $1 WHERE id = $2`, name, id)
		return true, nil
	})
}

// CreateKey makes another key for the caller.
func (s *Store) CreateKey(ctx context.Context, c *Caller, in api.NewKey) (key api.Key, err error) {
	if in.Name, err = requiredName("the key's name", in.Name); err != nil {
		return key, err
	}
	return write(ctx, s, func(t *tx) (api.Key, error) {
		if err := t.checkStillMember(c); err != nil {
			return key, err
		}
		key := t.addKey(c.Member, in)
		t.audit(c, "key.created", labelled(key.ID, key.Name))
		return key, nil
	})
}

func (t *tx) addKey(holder api.Member, in api.NewKey) api.Key {
	key := api.Key{Name: in.Name, Member: holder.Name, ReadOnly: in.ReadOnly, Created: t.now, Secret: protocol.KeyPrefix + rand.Text()}
	key.ID = protocol.SecretID(key.Secret)
	t.Exec(`INSERT INTO keys (hash, id, member_id, name, read_only, created) VALUES ($1, $2, $3, $4, $5, $6)`,
		hash(key.Secret), key.ID, holder.ID, key.Name, key.ReadOnly, t.now.UnixMicro())
	return key
}

// addFirstKey makes a key for someone who came without one, and returns them as
// its holder, with its secret.
func (t *tx) addFirstKey(holder api.Member, name string) (*Caller, error) {
	key := t.addKey(holder, api.NewKey{Name: name})
	c, err := t.keyHolder(hash(key.Secret))
	c.Key.Secret = key.Secret
	return c, err
}

// Keys lists the account's keys.
func (s *Store) Keys(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[api.Key], error) {
	return readPage(ctx, s, p, func(k *api.Key) paging.Position { return paging.At(k.Created, k.ID) },
		func(t *tx) []api.Key { return t.keys(c.accountID) })
}

func (t *tx) keys(accountID string) []api.Key {
	return scan.All(t.Tx, keyColumns, `SELECT `+keyFields+` FROM members m JOIN keys k ON k.member_id = m.id WHERE m.account_id = $1`, accountID)
}

// RevokeKey revokes one of the account's keys, by id or name.
func (s *Store) RevokeKey(ctx context.Context, c *Caller, ref string) (api.Key, error) {
	return write(ctx, s, func(t *tx) (api.Key, error) {
		key, err := pick("key", ref, t.keys(c.accountID), func(k api.Key) (string, string) { return k.ID, k.Name })
		if err != nil {
			return key, err
		}
		t.audit(c, "key.revoked", labelled(key.ID, key.Name))
		t.Exec(`DELETE FROM keys WHERE id = $1 AND member_id IN (SELECT id FROM members WHERE account_id = $2)`, key.ID, c.accountID)
		return key, nil
	})
}
