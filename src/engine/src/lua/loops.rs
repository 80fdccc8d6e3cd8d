//! Luau can loop over a bare table, `for k, v in t do`, in an order that depends on addresses and so
//! differs from run to run. No hook reaches that, so the source is changed to ask the prelude instead.

/// The prelude's function that gives a table the order of `pairs`, and passes an iterator through.
const ORDERED: &str = "__ordered";

/// Wraps what each `for … in` loops over, keeping every line where it is.
pub(super) fn ordered(source: &str) -> String {
    let (mut result, mut rest) = (String::with_capacity(source.len()), source);
    // How many brackets are open, and how many were at each `in` that awaits its `do`.
    let (mut depth, mut loops) = (0i32, Vec::new());
    // How many were open inside each `{…}` of a string in backticks.
    let mut holes = Vec::new();
    while !rest.is_empty() {
        let ends_hole = rest.starts_with('}') && holes.pop_if(|at| *at == depth).is_some();
        let is_prose = ends_hole || rest.starts_with('`');
        let (token, after) =
            rest.split_at(if is_prose { quoted_length(rest, &['`', '{']) } else { token_length(rest) });
        match token {
            _ if is_prose => {
                depth += i32::from(token.ends_with('{')) - i32::from(ends_hole);
                holes.extend(token.ends_with('{').then_some(depth));
            }
            "(" | "{" | "[" => depth += 1,
            ")" | "}" | "]" => depth -= 1,
            "do" if loops.pop_if(|at| *at == depth).is_some() => result.push_str(") "),
            _ => {}
        }
        result.push_str(token);
        let next = after.trim_start();
        if token == "in" && !next.is_empty() && !matches!(&next[..token_length(next)], "ipairs" | "pairs" | "function")
        {
            result.extend([" ", ORDERED, "("]);
            loops.push(depth);
        }
        rest = after;
    }
    result
}

/// A word, a whole string or comment, or else one character.
fn token_length(text: &str) -> usize {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    match text.chars().next().expect("the text is not empty") {
        '-' if text.starts_with("--") => {
            long_bracket(&text[2..]).map_or(text.find('\n').unwrap_or(text.len()), |length| length + 2)
        }
        '[' => long_bracket(text).unwrap_or(1),
        quote @ ('"' | '\'') => quoted_length(text, &[quote]),
        first if is_word(first) => text.find(|c| !is_word(c)).unwrap_or(text.len()),
        other => other.len_utf8(),
    }
}

/// From the first character up to and including one of `closers` that is not escaped.
fn quoted_length(text: &str, closers: &[char]) -> usize {
    let mut escaped = false;
    let closes = |c: char| (closers.contains(&c) && !escaped, escaped = c == '\\' && !escaped).0;
    text[1..].find(closes).map_or(text.len(), |end| end + 2)
}

/// The length of `[[…]]` or `[==[…]==]`, if the text starts with one.
fn long_bracket(text: &str) -> Option<usize> {
    let level = text.strip_prefix('[')?.find(|c| c != '=').filter(|&level| text[1 + level..].starts_with('['))?;
    let close = format!("]{}]", "=".repeat(level));
    Some(text.find(&close).map_or(text.len(), |end| end + close.len()))
}
