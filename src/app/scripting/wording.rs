//! The program's messages, for somebody who has given keywords and arrays, and no flags or files.

use crate::app::flags::scene::UNSAVED;

/// How messages name a table that is in memory.
pub const TABLE: &str = "the table";

pub fn reword(message: &str) -> String {
    let (message, about) = (with_keywords(message), |name: &str| format!("{name:?}"));
    if let Some(rest) = message.strip_prefix(&about(TABLE)) {
        let mut parts = rest.split(" line ");
        return TABLE.to_owned() + parts.next().unwrap_or_default() + &String::from_iter(parts.map(as_row));
    }
    let Some(rest) = message.strip_prefix(&about(UNSAVED)) else { return message };
    UNSAVED.to_owned() + rest.strip_prefix(", line ").map_or(rest, |rest| rest.trim_start_matches(char::is_numeric))
}

/// For what follows the word "line". Rows count from 0, and the names have the first line.
fn as_row(text: &str) -> String {
    let rest = text.trim_start_matches(char::is_numeric);
    let row = text[..text.len() - rest.len()].parse().ok().and_then(|line: u64| line.checked_sub(2));
    row.map_or_else(|| format!(" line {text}"), |row| format!(" row {row}{rest}"))
}

/// What is in quotes is the user's own, and stays.
fn with_keywords(message: &str) -> String {
    let (mut reworded, mut rest) = (String::new(), message);
    while let Some(start) = rest.find(['"', '-']) {
        let (before, from) = rest.split_at(start);
        let starts_word = before.ends_with([' ', '(']) || rest.len() == message.len() && start == 0;
        let name = from.strip_prefix("--").filter(|name| starts_word && name.starts_with(char::is_alphabetic));
        reworded += before;
        rest = match name {
            Some(name) => {
                let end = name.find(|it: char| !it.is_ascii_alphanumeric() && it != '-').unwrap_or(name.len());
                reworded += &format!("`{}`", name[..end].replace('-', "_"));
                &name[end..]
            }
            None => {
                let (kept, after) = from.split_at(quoted_length(from));
                reworded += kept;
                after
            }
        };
    }
    reworded + rest
}

/// Of a text that starts with a quote, up to the quote that closes it. Otherwise 1.
fn quoted_length(text: &str) -> usize {
    let mut is_escaped = false;
    let mut closes = |letter| {
        !std::mem::replace(&mut is_escaped, false) && {
            is_escaped = letter == '\\';
            letter == '"'
        }
    };
    text.strip_prefix('"').and_then(|inside| inside.find(&mut closes)).map_or(1, |end| end + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_become_keywords_but_not_inside_the_users_words() {
        let message = r#"--set-cut is -2, in "a \" --b.glb" (--yaw): see x--y -- or --lod."#;
        assert_eq!(reword(message), r#"`set_cut` is -2, in "a \" --b.glb" (`yaw`): see x--y -- or `lod`."#);
    }

    #[test]
    fn what_has_no_file_has_no_lines() {
        assert_eq!(
            reword(r#""the table", line 2: "line 7" is as on line 12."#),
            r#"the table, row 0: "line 7" is as on row 10."#
        );
        assert_eq!(reword(r#""the scene", line 3: `count` is 0"#), "the scene: `count` is 0");
        assert_eq!(reword(r#""walk.csv", line 2: no"#), r#""walk.csv", line 2: no"#);
    }
}
