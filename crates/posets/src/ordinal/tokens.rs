//! The many spellings of the few signs.

use super::error::{MOST_CHARACTERS, OrdinalFault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(u64),
    Omega,
    Plus,
    Star,
    Caret,
    /// Between the sides of a board.
    Cross,
    /// Between the coordinates of a cell.
    Comma,
    /// An opening bracket, with the one that will close it.
    Open(char),
    Close(char),
}

/// In lower case. A spelling comes before any that it starts with.
const SPELLINGS: &[(Token, &[&str])] = &[
    (Token::Omega, &["w", "ω", "𝜔", "omega", "\\omega"]),
    (Token::Plus, &["+"]),
    (Token::Caret, &["^", "**"]),
    (Token::Star, &["*", "·", "⋅", "∙", "\\cdot"]),
    (Token::Cross, &["x", "×", "\\times"]),
    (Token::Comma, &[",", ";"]),
    (Token::Open(')'), &["("]),
    (Token::Open(']'), &["["]),
    (Token::Open('}'), &["{"]),
    (Token::Close(')'), &[")"]),
    (Token::Close(']'), &["]"]),
    (Token::Close('}'), &["}"]),
];
const DIGITS: &str = "0123456789";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

pub(super) fn tokens(text: &str) -> Result<Vec<Token>, OrdinalFault> {
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        return Err(OrdinalFault::TooLong);
    }
    let (text, mut tokens) = (text.to_lowercase(), Vec::new());
    let mut rest = text.as_str();
    while let Some(next) = rest.chars().next() {
        if next.is_whitespace() {
            rest = rest.trim_start();
        } else if let Some(number) = take_number(&mut rest, DIGITS) {
            tokens.push(number);
        } else if let Some(exponent) = take_number(&mut rest, SUPERSCRIPTS) {
            tokens.extend([Token::Caret, exponent]);
            take_count(&mut rest, &mut tokens)?;
        } else {
            let sign = take_sign(&mut rest).ok_or(OrdinalFault::Character(next))?;
            tokens.push(sign);
            if matches!(sign, Token::Omega | Token::Close(_)) {
                take_count(&mut rest, &mut tokens)?;
            }
        }
    }
    Ok(tokens)
}

fn take_sign(rest: &mut &str) -> Option<Token> {
    SPELLINGS.iter().find_map(|&(token, spellings)| {
        *rest = spellings.iter().find_map(|spelling| rest.strip_prefix(spelling))?;
        Some(token)
    })
}

/// A number too large to hold is still past the limit once it has saturated.
fn take_number(rest: &mut &str, digits: &str) -> Option<Token> {
    let values = rest.chars().map_while(|next| digits.chars().position(|digit| digit == next));
    let number = values
        .map(|value| value as u64)
        .reduce(|number, value| number.saturating_mul(10).saturating_add(value))?;
    *rest = rest.trim_start_matches(|next| digits.contains(next));
    Some(Token::Number(number))
}

/// Reads the end of `w2` and `w.2` as that of `w*2`.
fn take_count(rest: &mut &str, tokens: &mut Vec<Token>) -> Result<(), OrdinalFault> {
    let mut after_dot = rest.strip_prefix('.').unwrap_or(rest);
    if let Some(count) = take_number(&mut after_dot, DIGITS) {
        if tokens.ends_with(&[Token::Caret, Token::Omega]) {
            return Err(OrdinalFault::NumberAfterExponent);
        }
        tokens.extend([Token::Star, count]);
        *rest = after_dot;
    }
    Ok(())
}
