-- Format 1. `data` columns hold JSON, and `name_key` is the key of a name's group in the KB.

CREATE TABLE settings (data BLOB NOT NULL);

-- The engine that wrote the clues in `profiles`.
CREATE TABLE engine (fingerprint TEXT NOT NULL);

-- Every version of every entry. Versions that describe one person share `person`.
CREATE TABLE entries (
    key INTEGER PRIMARY KEY,
    person INTEGER NOT NULL,
    data BLOB NOT NULL,
    promoted_by INTEGER REFERENCES actions,
    retired_at TEXT
);
CREATE INDEX entries_by_person ON entries (person);

-- Every version of every document. `id` is `given_id`, with a suffix once another text took it.
CREATE TABLE documents (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    given_id TEXT NOT NULL,
    version TEXT NOT NULL UNIQUE,
    data BLOB NOT NULL
);
CREATE INDEX documents_by_given_id ON documents (given_id);

-- What `describe` returned. Reprints share a `story`, and are looked up by `wording`.
CREATE TABLE profiles (
    doc INTEGER NOT NULL REFERENCES documents,
    name_key TEXT NOT NULL,
    story INTEGER NOT NULL,
    wording TEXT NOT NULL,
    data BLOB NOT NULL,
    clues BLOB NOT NULL,
    PRIMARY KEY (doc, name_key)
);
CREATE INDEX profiles_by_name ON profiles (name_key, wording, story);

-- What `resolve` returned. Of a story's rows that need review, one is `asked`.
CREATE TABLE links (
    name_key TEXT NOT NULL,
    doc INTEGER NOT NULL REFERENCES documents,
    bearer INTEGER NOT NULL,
    story INTEGER NOT NULL,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    review INTEGER NOT NULL,
    probability REAL NOT NULL,
    asked INTEGER NOT NULL,
    cluster INTEGER REFERENCES clusters,
    decision INTEGER REFERENCES decisions,
    data BLOB NOT NULL,
    PRIMARY KEY (name_key, doc, bearer)
);
CREATE INDEX links_by_doc ON links (doc);
CREATE INDEX links_by_story ON links (name_key, story, bearer);
CREATE INDEX links_by_label ON links (name_key, kind, label, probability);
CREATE INDEX queue ON links (probability) WHERE asked;
CREATE INDEX queue_by_name ON links (name_key, probability) WHERE asked;

CREATE TABLE names (
    name_key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    entity INTEGER NOT NULL,
    out INTEGER NOT NULL,
    other INTEGER NOT NULL,
    asked INTEGER NOT NULL
);
CREATE INDEX names_by_work ON names (asked DESC, entity + out DESC, name_key);

-- Never deleted, so that no label is given out twice.
CREATE TABLE clusters (
    key INTEGER PRIMARY KEY,
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    label TEXT NOT NULL,
    merged_into INTEGER REFERENCES clusters,
    merged_at TEXT,
    UNIQUE (name_key, label)
);

-- Every cluster that a row has been in, so that a cluster that comes back has its old label.
CREATE TABLE memberships (
    name_key TEXT NOT NULL,
    doc INTEGER NOT NULL,
    bearer INTEGER NOT NULL,
    cluster INTEGER NOT NULL REFERENCES clusters,
    PRIMARY KEY (name_key, doc, bearer, cluster)
) WITHOUT ROWID;

-- What people did, in their terms. An action is undone whole, and stays on record.
CREATE TABLE actions (
    key INTEGER PRIMARY KEY,
    verb TEXT NOT NULL,
    name TEXT NOT NULL,
    doc INTEGER REFERENCES documents,
    bearer INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    note TEXT NOT NULL,
    undone_by TEXT,
    undone_at TEXT
);
CREATE INDEX actions_by_who ON actions (who) WHERE undone_at IS NULL;

CREATE TABLE decisions (
    key INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    name_key TEXT NOT NULL,
    doc INTEGER NOT NULL REFERENCES documents,
    bearer INTEGER NOT NULL,
    kind TEXT NOT NULL,
    person INTEGER,
    cluster INTEGER REFERENCES clusters
);
CREATE INDEX decisions_by_name ON decisions (name_key);
CREATE INDEX decisions_by_action ON decisions (action);

CREATE TABLE joins (
    action INTEGER PRIMARY KEY REFERENCES actions,
    source INTEGER NOT NULL REFERENCES clusters,
    target INTEGER NOT NULL REFERENCES clusters
);
