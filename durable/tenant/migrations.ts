export const MIGRATIONS = [
  `CREATE TABLE keys (
     position INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     hash TEXT NOT NULL UNIQUE,
     record TEXT NOT NULL
   );
   -- Nodes and spaces by folded name. A template is a node whose name ends in * and has a definition.
   CREATE TABLE members (
     kind TEXT NOT NULL,
     folded TEXT NOT NULL,
     name TEXT NOT NULL,
     template TEXT,
     PRIMARY KEY (kind, folded)
   ) WITHOUT ROWID;`,
];
