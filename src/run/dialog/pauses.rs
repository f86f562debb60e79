//! "Press Enter to continue": a wait that is no part of the dialog, and that we sit through as a person would.

use crate::text::words;

const PRESSES: [&str; 4] = ["press", "hit", "push", "tap"];
const KEYS: [&str; 3] = ["enter", "return", "key"];
const PURPOSES: [&str; 13] = [
    "exit", "quit", "close", "end", "finish", "leave", "stop", "continue", "proceed", "start",
    "begin", "play", "ready",
];
/// With one of these, the prompt wants more than the key.
const OTHER_REQUESTS: [&str; 6] = ["or", "and", "type", "again", "new", "another"];

/// Which of the prompts that look like pauses are taken for pauses.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Pauses {
    #[default]
    None,
    All,
    /// This one is a question, as "Enter a score (press Enter to finish):" is.
    AllBut(String),
}

impl Pauses {
    pub(super) fn include(&self, prompt: &str) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::AllBut(question) => !is_same_prompt(question, prompt),
        }
    }
}

/// "Score 1" and "Score 2" are one prompt.
pub fn is_same_prompt(one: &str, other: &str) -> bool {
    let letters = |prompt: &str| {
        prompt
            .chars()
            .filter(|letter| letter.is_alphabetic())
            .collect::<String>()
    };
    letters(one) == letters(other)
}

/// Whether the last sentence may ask only for Enter.
pub fn is_pause(line: &str) -> bool {
    // This is asked of every prompt, and few come near.
    let lower = line.to_ascii_lowercase();
    if line.is_ascii() && !PRESSES.iter().any(|press| lower.contains(press)) {
        return false;
    }
    let has_words = |sentence: &&str| sentence.chars().any(char::is_alphabetic);
    let words = words(
        line.split(['.', '!', '?'])
            .rfind(has_words)
            .unwrap_or_default(),
    );
    let among = |list: &[&str], word: &String| list.contains(&word.as_str());
    let Some(press) = words.iter().position(|word| among(&PRESSES, word)) else {
        return false;
    };
    let Some(key) = words
        .iter()
        .rposition(|word| among(&KEYS, word))
        .filter(|key| (press + 1..press + 4).contains(key))
    else {
        return false;
    };
    let bare = key + 1 == words.len() && words[..press].iter().all(|word| word == "please");
    let has_purpose = words
        .get(key + 1)
        .is_some_and(|word| word == "to" || word == "when");
    !words.iter().any(|word| among(&OTHER_REQUESTS, word))
        && (bare || has_purpose || words.iter().any(|word| among(&PURPOSES, word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_request_for_the_key_alone_is_a_pause() {
        for line in [
            "Press Enter to exit",
            "Thanks! Hit <ENTER> to close...",
            "(press any key)",
            "Please press the Enter key:",
        ] {
            assert!(is_pause(line), "{line}");
        }
        for line in [
            "Type a name and press Enter:",
            "Press Enter to play again",
            "Name (press Enter for none):",
            "Enter a key:",
        ] {
            assert!(!is_pause(line), "{line}");
        }
    }
}
