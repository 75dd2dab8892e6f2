//! Finds the comments of a source file, in one pass.

/// The text of each line of each comment, trimmed, with the number of its line.
pub fn comments<'a>(source: &'a str, leader: &str) -> Vec<(usize, &'a str)> {
    let has_blocks = leader == "//";
    let (mut found, mut in_block) = (Vec::new(), false);
    for (number, mut rest) in (1..).zip(source.lines()) {
        loop {
            if in_block {
                let (text, after) =
                    rest.split_once("*/").map_or((rest, None), |(text, after)| (text, Some(after)));
                found.push((number, text.trim_start().trim_start_matches('*').trim()));
                let Some(after) = after else { break };
                (rest, in_block) = (after, false);
            }
            let Some(at) = comment_start(rest, leader) else { break };
            if has_blocks && rest[at..].starts_with("/*") {
                (rest, in_block) = (&rest[at + 2..], true);
            } else {
                found.push((number, rest[at..].trim_start_matches(|it| leader.contains(it)).trim()));
                break;
            }
        }
    }
    found
}

/// Where a comment starts on a line, outside its string and character literals.
fn comment_start(line: &str, leader: &str) -> Option<usize> {
    let is_like_c = leader == "//";
    let (mut quote, mut previous) = (None, ' ');
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') if is_like_c => _ = characters.next(),
            (Some(open), _) => quote = Some(open).filter(|open| *open != character),
            // After a digit it separates thousands.
            (None, '\'') if is_like_c && previous.is_ascii_digit() => {}
            (None, '"' | '\'' | '`') => quote = Some(character),
            _ if line[at..].starts_with(leader) || is_like_c && line[at..].starts_with("/*") => {
                return Some(at);
            }
            _ => {}
        }
        previous = character;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::comments;

    #[test]
    fn literals_hold_no_comment() {
        let source = "f(\"// a\\\"\", '\"', 1'000); // b\r\n/* c */ x; /* d\n * e\n*/ /// f";
        assert_eq!(comments(source, "//"), [(1, "b"), (2, "c"), (2, "d"), (3, "e"), (4, ""), (4, "f")]);
        assert_eq!(comments("print *, 'a!\\' // b ! c", "!"), [(1, "c")]);
    }
}
