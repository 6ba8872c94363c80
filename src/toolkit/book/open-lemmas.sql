-- The positions that `shisan solve --deep` has yet to win. A book need not have this table.
CREATE TABLE IF NOT EXISTS open_lemmas (
  key TEXT PRIMARY KEY, -- as in `starts`
  cost REAL NOT NULL, -- how many lemmas the win may still take
  attacks TEXT NOT NULL -- those that were tried, each with its cost, in JSON: [["h8", 12.5]]
) STRICT, WITHOUT ROWID
