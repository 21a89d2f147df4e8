-- +goose Up
-- Times are Unix milliseconds. Kinds and statuses are left unchecked, so that a new one needs no rebuilt table.
-- IDs are never reused: people and scripts keep them.

CREATE TABLE automations (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT    NOT NULL,
    name_key   TEXT    NOT NULL UNIQUE, -- the name with its case folded, which SQLite does for ASCII only
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    step_count INTEGER NOT NULL,
    files      TEXT    NOT NULL,        -- JSON list of the paths that the person picked while recording
    script     TEXT    NOT NULL         -- the automation's file, which carries its own format version
) STRICT;

CREATE TABLE runs (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    kind          TEXT    NOT NULL,
    title         TEXT    NOT NULL,
    status        TEXT    NOT NULL,
    automation_id INTEGER REFERENCES automations ON DELETE SET NULL,
    model         TEXT    NOT NULL DEFAULT '',
    browser       TEXT    NOT NULL DEFAULT '',
    created_at    INTEGER NOT NULL,
    started_at    INTEGER NOT NULL DEFAULT 0,
    ended_at      INTEGER NOT NULL DEFAULT 0,
    elapsed_ms    INTEGER NOT NULL DEFAULT 0,
    answer        TEXT    NOT NULL DEFAULT '',
    problem       TEXT    NOT NULL DEFAULT 'null', -- JSON: code, what, next, details
    downloads     TEXT    NOT NULL DEFAULT '[]',   -- JSON list of paths
    work          TEXT    NOT NULL DEFAULT '{}'    -- JSON: a task's plan, usage, files and confirmation
) STRICT;
CREATE INDEX runs_unfinished ON runs (id) WHERE status IN ('queued', 'running');
CREATE INDEX runs_by_automation ON runs (automation_id, id) WHERE automation_id IS NOT NULL;

-- What a run would be saved as.
CREATE TABLE drafts (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    script TEXT NOT NULL
) STRICT;

-- What an agent needs to go on with a task. It carries its own format version.
CREATE TABLE states (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    state  TEXT NOT NULL
) STRICT;

CREATE TABLE steps (
    run_id     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    action     TEXT    NOT NULL,
    label      TEXT    NOT NULL,
    status     TEXT    NOT NULL,
    note       TEXT    NOT NULL,
    thought    TEXT    NOT NULL,
    address    TEXT    NOT NULL,
    elapsed_ms INTEGER NOT NULL,
    problem    TEXT    NOT NULL,
    PRIMARY KEY (run_id, position)
) STRICT, WITHOUT ROWID;

-- What a model was shown at a step.
CREATE TABLE pages (
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    brotli   BLOB    NOT NULL,
    PRIMARY KEY (run_id, position)
) STRICT;

CREATE TABLE pictures (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    taken_at INTEGER NOT NULL,
    jpeg     BLOB    NOT NULL
) STRICT;
CREATE INDEX pictures_by_step ON pictures (run_id, position);

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The lasting allow and block lists.
CREATE TABLE sites (
    list TEXT NOT NULL, -- allow or block
    site TEXT NOT NULL, -- a site name, an origin or a pattern
    PRIMARY KEY (list, site)
) STRICT, WITHOUT ROWID;

-- What the person approved "always".
CREATE TABLE grants (
    site       TEXT    NOT NULL,
    kind       TEXT    NOT NULL,
    granted_at INTEGER NOT NULL,
    PRIMARY KEY (site, kind)
) STRICT, WITHOUT ROWID;
