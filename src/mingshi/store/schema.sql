-- Format 2. `data` columns hold JSON, and `name_key` is the key of a name's group in the KB.

CREATE TABLE settings (data BLOB NOT NULL);

-- The engine that wrote the clues in `profiles`.
CREATE TABLE engine (fingerprint TEXT NOT NULL);

-- Every version of every entry. Versions that describe one person share `person`.
-- `promoted_by` marks an entry that a reviewer added, until a KB lists it.
CREATE TABLE entries (
    key INTEGER PRIMARY KEY,
    person INTEGER NOT NULL,
    data BLOB NOT NULL,
    promoted_by INTEGER REFERENCES actions,
    retired_at TEXT,
    edited_by INTEGER REFERENCES actions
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

-- What `describe` returned. Reprints share a `story`, and are looked up by the `wording` around
-- the name. Those that differ only in layout, script and credits share a `printing` too.
CREATE TABLE profiles (
    doc INTEGER NOT NULL REFERENCES documents,
    name_key TEXT NOT NULL,
    story INTEGER NOT NULL,
    wording TEXT NOT NULL,
    data BLOB NOT NULL,
    clues BLOB NOT NULL,
    printing TEXT NOT NULL,
    PRIMARY KEY (doc, name_key)
);
CREATE INDEX profiles_by_wording ON profiles (name_key, wording, printing, doc);
CREATE INDEX profiles_by_story ON profiles (name_key, story, doc);

-- What `resolve` returned. Of a story's rows that need review, one is `asked`.
-- `doubt` is the store's own reason to ask, and `cause` the action behind it.
-- `day` is the document's date, in a form that sorts.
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
    entity TEXT,
    day TEXT NOT NULL,
    doubt TEXT,
    cause INTEGER REFERENCES actions,
    PRIMARY KEY (name_key, doc, bearer)
);
CREATE INDEX links_by_doc ON links (doc);
CREATE INDEX links_by_story ON links (name_key, story, bearer);
CREATE INDEX links_by_label ON links (name_key, kind, label, probability);
CREATE INDEX links_by_entity ON links (entity, day, doc);
CREATE INDEX links_by_decision ON links (decision) WHERE decision IS NOT NULL;
CREATE INDEX links_by_cause ON links (cause) WHERE cause IS NOT NULL;
CREATE INDEX queue ON links (probability) WHERE asked;
CREATE INDEX queue_by_name ON links (name_key, probability) WHERE asked;

-- Names whose undecided rows are behind. `since` is the first action that they have not followed.
CREATE TABLE stale (
    name_key TEXT PRIMARY KEY,
    since INTEGER,
    turn INTEGER NOT NULL DEFAULT (random())
);

-- Rows that a run has stored, and that no run has yet handed over.
CREATE TABLE unreported (
    name_key TEXT NOT NULL,
    doc INTEGER NOT NULL,
    bearer INTEGER NOT NULL,
    receipt INTEGER,
    PRIMARY KEY (name_key, doc, bearer)
) WITHOUT ROWID;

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
-- A `founder` was in it when the label was given.
CREATE TABLE memberships (
    name_key TEXT NOT NULL,
    doc INTEGER NOT NULL,
    bearer INTEGER NOT NULL,
    cluster INTEGER NOT NULL REFERENCES clusters,
    founder INTEGER NOT NULL,
    PRIMARY KEY (name_key, doc, bearer, cluster)
) WITHOUT ROWID;

-- What people did, in their terms. An action is undone whole, and stays on record.
-- `meaning` is the entry or cluster in words, as it then was. A `request` counts only once.
-- `known` is the latest person that the KB had.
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
    undone_at TEXT,
    meaning TEXT NOT NULL DEFAULT '',
    known INTEGER NOT NULL DEFAULT 0,
    request TEXT
);
CREATE UNIQUE INDEX actions_by_request ON actions (request) WHERE request IS NOT NULL;
CREATE INDEX actions_by_verb ON actions (verb);

-- The rows that an action decided. `was` is a row's label until then. Its `spellings` and
-- `mentions`, and the mentions of the document's `others`, find it again when names are grouped
-- or bearers counted in another way.
-- A row may be `parted_from` a cluster, or put in the one that `mate_doc` was in.
CREATE TABLE decisions (
    key INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    name_key TEXT NOT NULL,
    doc INTEGER NOT NULL REFERENCES documents,
    bearer INTEGER NOT NULL,
    kind TEXT NOT NULL,
    person INTEGER,
    cluster INTEGER REFERENCES clusters,
    was TEXT NOT NULL DEFAULT '',
    spellings TEXT NOT NULL DEFAULT '[]',
    mentions TEXT NOT NULL DEFAULT '[]',
    others TEXT NOT NULL DEFAULT '[]',
    parted_from INTEGER REFERENCES clusters,
    mate_doc INTEGER REFERENCES documents,
    mate_bearer INTEGER
);
CREATE INDEX decisions_by_doc ON decisions (doc);
CREATE INDEX decisions_by_action ON decisions (action);

CREATE TABLE joins (
    action INTEGER PRIMARY KEY REFERENCES actions,
    source INTEGER NOT NULL REFERENCES clusters,
    target INTEGER NOT NULL REFERENCES clusters
);

-- Names that may be one person's: a stated alias, or a part of a name.
CREATE TABLE ties (name_key TEXT NOT NULL, other TEXT NOT NULL, PRIMARY KEY (name_key, other)) WITHOUT ROWID;
CREATE INDEX ties_by_other ON ties (other);

-- Clusters that the documents show to be somebody of another name, and that person's `entity`.
CREATE TABLE found_joins (cluster INTEGER PRIMARY KEY REFERENCES clusters, entity TEXT NOT NULL);

-- Undecided rows that an action drew away from someone else.
CREATE TABLE moves (
    name_key TEXT NOT NULL,
    doc INTEGER NOT NULL REFERENCES documents,
    bearer INTEGER NOT NULL,
    action INTEGER NOT NULL REFERENCES actions,
    PRIMARY KEY (name_key, doc, bearer, action)
) WITHOUT ROWID;
