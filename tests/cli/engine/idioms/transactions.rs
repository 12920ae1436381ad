//! SQL, which lasts only if it is committed.

use super::{MUTATION, SILENT, assert_rules};

#[test]
fn a_rollback_undoes_only_what_is_not_yet_committed() {
    let code = "
import psycopg2
connection = psycopg2.connect(name)
run = connection.cursor().execute
HOLE
if module.check_mode:
    connection.rollback()
else:
    connection.commit()
module.exit_json(changed=True)
";
    let rows = [
        ("run('DROP ROLE bob')", SILENT),
        ("run('DROP ROLE bob'); connection.commit()", MUTATION),
        ("run('DROP ROLE bob'); run('COMMIT')", MUTATION),
        ("connection.commit(); run('DROP ROLE bob')", SILENT),
        ("run('DROP DATABASE shop')", MUTATION),
        (
            "connection.autocommit = True; connection.begin(); run('DROP ROLE bob')",
            SILENT,
        ),
        (
            "psycopg2.connect(name + '2').autocommit = True; run('DROP ROLE bob')",
            SILENT,
        ),
        (
            "connection.autocommit = True; run('DROP ROLE bob')",
            MUTATION,
        ),
        (
            "connection.set_session(autocommit=True); run('DROP ROLE bob')",
            MUTATION,
        ),
        (
            "connection.autocommit = not module.check_mode; run('DROP ROLE bob')",
            SILENT,
        ),
        (
            "connection.autocommit = True; run('BEGIN'); run('DROP ROLE bob')",
            SILENT,
        ),
        (
            "connection.autocommit = True; connection.autocommit = False; run('DROP ROLE bob')",
            SILENT,
        ),
    ];
    assert_rules(code, &rows);
}

#[test]
fn a_temporary_table_is_not_the_target() {
    let code = "
import psycopg2
run = psycopg2.connect(name).cursor().execute
run('CREATE TEMP TABLE IF NOT EXISTS sizes (bytes int)')
run('HOLE')
module.exit_json()
";
    let rows = [
        ("INSERT INTO sizes SELECT 1", SILENT),
        ("DROP TABLE IF EXISTS sizes", SILENT),
        ("INSERT INTO history SELECT * FROM sizes", MUTATION),
    ];
    assert_rules(code, &rows);
}
