-- The positions that were given as stones. A stored line starts at each, so no deletion of a move
-- takes it away. This table is made when the first is added, and a book may lack it.
CREATE TABLE IF NOT EXISTS starts (
  key TEXT PRIMARY KEY -- the five columns of a position's key, with a space between them
) STRICT, WITHOUT ROWID
