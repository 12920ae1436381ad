use super::*;

fn written<'a>(text: &'a str, node: &Node) -> &'a str {
    &text[node.span.range()]
}

#[test]
fn scalars_have_the_types_of_yaml_1_1() {
    let list = parse("[yes, Off, y, 'yes', 0644, -0x1F, 1_000, 09, ~, 'null', !!str on]").unwrap();
    let items = list.items();
    let booleans: Vec<_> = items.iter().filter_map(Node::as_bool).collect();
    let integers: Vec<_> = items.iter().filter_map(Node::as_int).collect();
    assert_eq!(booleans, [true, false]);
    assert_eq!(integers, [0o644, -31, 1000]);
    assert_eq!(items.iter().filter(|item| item.is_null()).count(), 1);
}

#[test]
fn own_keys_beat_merged_ones_and_the_last_key_wins() {
    let text = "- &a {x: a, y: a, z: a}\n- &b {x: b, w: b}\n- {y: 1, <<: [*b, *a], y: 2}";
    let list = parse(text).unwrap();
    let fields = list.items()[2].fields();
    let fields: Vec<_> = fields
        .map(|(key, value)| format!("{key}={}", value.text().unwrap()))
        .collect();
    assert_eq!(fields, ["z=a", "x=b", "w=b", "y=2"]);
}

#[test]
fn spans_cover_what_is_written() {
    let text = "é: &q 'a''b' # c\nl: !unsafe |\n  one\n  two\nm:\n  - [1]\n  - *q\n\n# d\ne:\n";
    let root = parse(text).unwrap();
    let of = |key| written(text, root.get(key).unwrap());
    assert_eq!(of("é"), "'a''b'");
    assert_eq!(of("l").trim(), "one\n  two");
    assert_eq!(of("m"), "- [1]\n  - *q");
    assert_eq!(root.get("l").unwrap().tag.as_deref(), Some("!unsafe"));
    assert!(root.get("e").unwrap().is_null());
}

#[test]
fn documents_are_counted() {
    assert!(parse("# nothing").unwrap().is_null());
    assert_eq!(parse_all("a\n---\nb").unwrap().len(), 2);
    assert_eq!(parse("a\n---\nb").unwrap_err().offset, 6);
}

#[test]
fn alias_bombs_and_deep_nesting_are_refused() {
    let chain = |width: usize, length: usize| {
        let link = |n| format!("- &a{} [{}]\n", n + 1, format!("*a{n},").repeat(width));
        format!("- &a0 x\n{}", (0..length).map(link).collect::<String>())
    };
    let cause = |text: &str| parse(text).unwrap_err().cause;
    assert!(cause(&chain(9, 20)).contains("32 MiB"));
    assert!(cause(&chain(1, 300)).contains("255 levels"));
    assert!(cause("&a [*a]").contains("contains it"));
    assert!(parse(&"[".repeat(100_000)).is_err());
    assert!(parse(&"- ".repeat(100_000)).is_err());
}
