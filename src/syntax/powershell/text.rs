//! Strings and bare words, read from the original text.

use super::Lowering;
use super::tokens;
use super::tree::Node;
use crate::source::Span;
use crate::syntax::ir::{Expr, ExprId, Item};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    Bare,
    Single,
    Double,
    /// Inside `@" "@`, where quotes are only text.
    Here,
}

fn escaped(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        other => other,
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn string(&mut self, node: &'a Node<'a>) -> ExprId {
        let (text, start) = (self.text(node), node.span.start as usize);
        let here = text
            .starts_with('@')
            .then(|| tokens::here_string_start(text.as_bytes(), 0))
            .flatten();
        let Some((quote, first)) = here else {
            return match text.get(1..text.len().saturating_sub(1)) {
                Some(plain) if !plain.contains(['\'', '"', '`', '$']) => {
                    self.ir.string(plain, node.span)
                }
                _ => self.expand(node, start, text, Quoting::Bare),
            };
        };
        let content = text
            .get(first..text.len() - "\n'@".len())
            .unwrap_or_default()
            .trim_end_matches('\r');
        if quote == b'"' {
            self.expand(node, start + first, content, Quoting::Here)
        } else {
            self.ir.string(content, node.span)
        }
    }

    /// An argument without quotes around it.
    pub(super) fn bare_word(&mut self, node: &'a Node<'a>) -> ExprId {
        let text = self.text(node);
        if text.starts_with('$') && tokens::path_end(text.as_bytes(), 0) == Some(text.len()) {
            return self.path(text, node.span);
        }
        match tokens::integer(text) {
            Some(number) => self.ir.expr(Expr::Int(number), node.span),
            None => self.expand(node, node.span.start as usize, text, Quoting::Bare),
        }
    }

    /// `$variable.member.member`
    fn path(&mut self, text: &'a str, span: Span) -> ExprId {
        let end = tokens::variable_end(text.as_bytes(), 0).unwrap_or(text.len());
        let variable = self.read(&text[..end], span);
        text[end..]
            .split('.')
            .skip(1)
            .fold(variable, |owner, name| self.named_member(owner, name, span))
    }

    /// Resolves the quotes, escapes and variables of `text`, which starts at `start` in `node`.
    fn expand(
        &mut self,
        node: &'a Node<'a>,
        start: usize,
        text: &'a str,
        mut quoting: Quoting,
    ) -> ExprId {
        let (mut parts, mut plain, mut at) = (Vec::new(), String::new(), 0);
        let mut code = node.all("sub_expression").peekable();
        while let Some(letter) = text.get(at..).and_then(|rest| rest.chars().next()) {
            let rest = &text[at..];
            let next = rest.chars().nth(1);
            at += letter.len_utf8();
            match (quoting, letter) {
                (Quoting::Single, '\'') | (Quoting::Double, '"') if next == Some(letter) => {
                    plain.push(letter);
                    at += 1;
                }
                (Quoting::Single, '\'') | (Quoting::Double, '"') => quoting = Quoting::Bare,
                (Quoting::Single, _) => plain.push(letter),
                (Quoting::Bare, '\'') => quoting = Quoting::Single,
                (Quoting::Bare, '"') => quoting = Quoting::Double,
                (_, '`') => {
                    plain.extend(next.map(escaped));
                    at += next.map_or(0, char::len_utf8);
                }
                (_, '$') => {
                    let offset = start + at - 1;
                    let parsed = code.next_if(|code| code.span.start as usize == offset);
                    let Some((value, length)) =
                        self.embedded(rest, offset, parsed, quoting == Quoting::Bare && at == 1)
                    else {
                        plain.push(letter);
                        continue;
                    };
                    parts.push(Item::Plain(
                        self.ir.string(&std::mem::take(&mut plain), node.span),
                    ));
                    parts.push(Item::Plain(self.call("text", &[value], node.span)));
                    at += length - 1;
                }
                _ => plain.push(letter),
            }
        }
        let last = self
            .ir
            .string(if plain == text { text } else { &plain }, node.span);
        if parts.is_empty() {
            return last;
        }
        let parts = self.ir.items(parts.into_iter().chain([Item::Plain(last)]));
        self.ir.expr(Expr::Format(parts), node.span)
    }

    /// The value that `rest` starts with, and its length. Only a word's first variable has members.
    fn embedded(
        &mut self,
        rest: &'a str,
        offset: usize,
        parsed: Option<&'a Node<'a>>,
        has_members: bool,
    ) -> Option<(ExprId, usize)> {
        let (bytes, span) = (rest.as_bytes(), |length| {
            Span::from(offset..offset + length)
        });
        if let Some(code) = parsed {
            return Some((self.value(code), code.span.range().len()));
        }
        if let Some(length) = tokens::plain_subexpression_end(bytes, 0) {
            return Some((self.path(&rest[2..length - 1], span(length)), length));
        }
        if rest.starts_with("$(") {
            // Code inside a bare word is not parsed. It is some text made from the variables in it.
            let length = rest.rfind(')').map_or(rest.len(), |last| last + 1);
            let mut inputs = vec![self.ir.expr(Expr::Opaque, span(length))];
            for at in memchr::memchr_iter(b'$', &bytes[..length]) {
                inputs.extend(
                    tokens::path_end(bytes, at).map(|end| self.path(&rest[at..end], span(length))),
                );
            }
            return Some((self.call("unknown", &inputs, span(length)), length));
        }
        let length = if has_members {
            tokens::path_end(bytes, 0)
        } else {
            tokens::variable_end(bytes, 0)
        }?;
        Some((self.path(&rest[..length], span(length)), length))
    }
}
