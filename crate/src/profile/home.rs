//! Spells home folders `~`, so that the profiles of two machines compare, and exports name nobody.

use std::borrow::Cow;

/// What stands before a user's name. Keys may have their backslashes doubled.
const HOMES: [&str; 5] = ["/home/", "/Users/", "/var/home/", "\\Users\\", "\\\\Users\\\\"];

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '-' | '~')
}

/// The length of the home folder that `text` starts with.
fn home_length(text: &str) -> Option<usize> {
    if text.starts_with("/root/") {
        return Some("/root".len());
    }
    let rest = HOMES.iter().find_map(|home| text.strip_prefix(home))?;
    let end = rest.find(|c| !is_in_word(c) && !matches!(c, ' ' | '@')).unwrap_or(rest.len());
    let is_name = end > 0 && !rest[..end].ends_with(' ') && rest[end..].starts_with(['/', '\\']);
    is_name.then(|| text.len() - rest.len() + end)
}

/// The same in a command line, where a home folder may be a whole argument, as in `-L /home/ann`.
pub fn command_without_home(command: &str) -> String {
    let spell = |piece: &str| {
        let (path, delimiter) = piece.split_at(piece.trim_end_matches([' ', '=', ',']).len());
        let folder = format!("{path}/");
        format!("{}{delimiter}", without_home(&folder).strip_suffix('/').unwrap_or(path))
    };
    without_home(command).split_inclusive([' ', '=', ',']).map(spell).collect()
}

/// `-I/home/ann/src` becomes `-I~/src`, and `C:\Users\Ann\src` becomes `~\src`.
pub fn without_home(text: &str) -> Cow<'_, str> {
    let (mut spelled, mut copied) = (String::new(), 0);
    for at in memchr::memchr2_iter(b'/', b'\\', text.as_bytes()) {
        let Some(length) = home_length(&text[at..]).filter(|_| at >= copied) else { continue };
        let before = &text[copied..at];
        let word = before.rsplit(|c| !is_in_word(c) && c != ':').next().unwrap_or_default();
        let kept = match word.as_bytes() {
            [drive, b':']
                if drive.is_ascii_alphabetic() && text[at..at + length].contains("Users") =>
            {
                &before[..before.len() - 2]
            }
            [] | [.., b':'] | [b'-', _] => before,
            // A folder called `home` inside another.
            _ => continue,
        };
        spelled.extend([kept, "~"]);
        copied = at + length;
    }
    if copied == 0 { text.into() } else { (spelled + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn homes_are_known_by_their_pattern() {
        let cases = [
            ("/home/ann/a.rs:1", "~/a.rs:1"),
            ("f (/Users/Ann Lee/a.py) -I/root/x", "f (~/a.py) -I~/x"),
            ("file:///var/home/ann/a.js a=/home/b/c:/home/d/e", "file://~/a.js a=~/c:~/e"),
            (r"at C:\Users\Ann\a.rs", r"at ~\a.rs"),
            (r#""C:\\Users\\Ann\\a.rs""#, r#""~\\a.rs""#),
            ("C:/Users/Ann/a", "~/a"),
        ];
        for (text, expected) in cases {
            assert_eq!(without_home(text), expected);
        }
        for text in
            ["/srv/home/page/a.js", "GET /home/index", "/home/a /b", "src/root/a", "/rooted/a"]
        {
            assert_eq!(without_home(text), text);
        }
        let command = "rustc -L /home/ann --remap-path-prefix=/Users/ann=. /root/a.rs /home";
        assert_eq!(
            command_without_home(command),
            "rustc -L ~ --remap-path-prefix=~=. ~/a.rs /home"
        );
    }
}
