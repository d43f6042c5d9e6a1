export const MIGRATIONS = [
  "CREATE TABLE tenants (folded TEXT PRIMARY KEY, name TEXT NOT NULL, id TEXT NOT NULL UNIQUE) WITHOUT ROWID",
  `-- The backup that a tenant was restored from, and whether that has yet to finish.
   ALTER TABLE tenants ADD COLUMN backup TEXT;
   ALTER TABLE tenants ADD COLUMN restoring INTEGER NOT NULL DEFAULT 0;
   -- A key holds its tenant's id. These are the ids that restored tenants had before.
   CREATE TABLE former_ids (former TEXT PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;`,
  `-- Names that differ in case are different tenants. See older-names.ts for those made before.
   CREATE TABLE exact_tenants (
     folded TEXT NOT NULL,
     name TEXT NOT NULL,
     older INTEGER NOT NULL,
     id TEXT NOT NULL UNIQUE,
     backup TEXT,
     restoring INTEGER NOT NULL,
     PRIMARY KEY (folded, name)
   ) WITHOUT ROWID;
   INSERT INTO exact_tenants SELECT folded, name, 1, id, backup, restoring FROM tenants;
   DROP TABLE tenants;
   ALTER TABLE exact_tenants RENAME TO tenants;
   -- The hashes of revoked keys. They outlast their tenant, so that no restore brings one back.
   CREATE TABLE revoked_keys (hash TEXT PRIMARY KEY) WITHOUT ROWID;`,
];
