//! How deep Python may nest.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

/// Levels of brackets, operators and blocks. CPython itself refuses 200 levels of brackets.
pub const NESTING: u32 = 1_000;

/// Tokens with no comma or line end between them, which the parser may nest one in another.
const CHAIN: u32 = 20_000;

/// Tokens in a file, which bound its syntax tree. A generated schema has been seen with 4 million.
const TOKENS: u32 = 6_000_000;

/// The parser has no limit of its own. A smaller file cannot exhaust the stack or the memory.
const HARMLESS_BYTES: usize = 200_000;

pub fn too_deep() -> String {
    format!("brackets, operators or blocks nest more than {NESTING} deep")
}

/// Why parsing could exhaust the stack or the memory, judged from the tokens alone.
pub fn unsafe_to_parse(text: &str) -> Option<String> {
    if text.len() <= HARMLESS_BYTES {
        return None;
    }
    let mut tokens = lexer::lex(text, Mode::Module);
    let (mut chain, mut chain_at_bracket) = (0, Vec::new());
    for _ in 0..TOKENS {
        match tokens.next_token() {
            TokenKind::EndOfFile => return None,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => chain_at_bracket.push(chain),
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                chain = chain_at_bracket.pop().unwrap_or(chain) + 1;
            }
            TokenKind::Comma if !chain_at_bracket.is_empty() => {
                chain = chain_at_bracket[chain_at_bracket.len() - 1];
            }
            TokenKind::Newline | TokenKind::Semi => chain = 0,
            TokenKind::Comment | TokenKind::NonLogicalNewline | TokenKind::String => {}
            _ => chain += 1,
        }
        if chain_at_bracket.len() > NESTING as usize {
            return Some(too_deep());
        }
        if chain > CHAIN {
            return Some(format!("an expression is past the limit of {CHAIN} tokens"));
        }
    }
    Some(format!("it is past the limit of {TOKENS} tokens"))
}
