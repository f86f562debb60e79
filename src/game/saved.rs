//! A game as JSON, in the schema of python-cowbull-game.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::error::brief;
use super::{Game, GameError, Modes, Rules, Status};

const MOST_BYTES: usize = 64 << 10;
const ADVICE: &str = "give the JSON object that was saved, unchanged";

/// The values are typed one by one, so that an error can name its field.
#[derive(Deserialize)]
struct Fields {
    key: Value,
    status: Value,
    ttl: Value,
    answer: Value,
    mode: Value,
    guesses_remaining: Value,
    guesses_made: Value,
}

impl Game {
    /// The game as one line of JSON, answer included.
    pub fn save(&self) -> String {
        self.to_json().to_string()
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({
            "key": self.key,
            "status": self.status.to_string(),
            "ttl": self.ttl,
            "answer": self.answer.bytes().map(|digit| digit - b'0').collect::<Vec<_>>(),
            "mode": self.mode,
            "guesses_remaining": self.guesses_remaining(),
            "guesses_made": self.guesses_made,
        })
    }

    /// Reads what [`Game::save`] or python-cowbull-game 1.1.6 wrote, up to 64 kB. Unknown fields are ignored.
    ///
    /// The answer, the status and the counts must fit the game's mode and each other. An expired game loads.
    pub fn load(modes: &Modes, json: &str) -> Result<Self, GameError> {
        let fields = parse(json)?;
        let is_uuid = |key: String| uuid::Uuid::try_parse(&key).is_ok().then_some(key);
        let key = field("key", &fields.key, "a UUID", is_uuid)?;
        let status = field(
            "status",
            &fields.status,
            "\"playing\", \"won\" or \"lost\"",
            status_named,
        )?;
        let ttl = field(
            "ttl",
            &fields.ttl,
            "a Unix time in whole seconds",
            |ttl: u64| (ttl > 0).then_some(ttl),
        )?;
        let answer = field(
            "answer",
            &fields.answer,
            "a list of digits from 0 to 9",
            as_text,
        )?;
        let mode: String = field("mode", &fields.mode, "a mode's name", Some)?;
        let count =
            |name, value| field::<u32, _>(name, value, "a count of guesses, 0 or more", Some);
        let remaining = count("guesses_remaining", &fields.guesses_remaining)?;
        let guesses_made = count("guesses_made", &fields.guesses_made)?;

        let rules = modes.rules(&mode)?.clone();
        let misfit = |problem| {
            invalid(format!(
                "it does not fit the mode `{}`: {problem}",
                brief(&mode)
            ))
        };
        check_answer(&rules, &answer).map_err(misfit)?;
        let status =
            settled_status(status, guesses_made, remaining, rules.attempts()).map_err(misfit)?;
        Ok(Self {
            key,
            status,
            ttl,
            answer,
            mode,
            rules,
            guesses_made,
        })
    }
}

fn invalid(problem: String) -> GameError {
    GameError::InvalidSave(problem)
}

fn parse(json: &str) -> Result<Fields, GameError> {
    let json = json.trim_start_matches('\u{feff}');
    let problem = match json.trim_start() {
        _ if json.len() > MOST_BYTES => format!("it is larger than {} kB", MOST_BYTES >> 10),
        "" => "it is empty".to_owned(),
        // serde would also take a list of seven values.
        start if !start.starts_with('{') => "it is not a JSON object".to_owned(),
        _ => match serde_json::from_str(json) {
            Ok(fields) => return Ok(fields),
            Err(error) if error.is_data() => error.to_string(),
            Err(error) => format!("it is not valid JSON ({error})"),
        },
    };
    Err(invalid(format!("{problem}; {ADVICE}")))
}

fn field<Written: DeserializeOwned, Read>(
    name: &str,
    value: &Value,
    wanted: &str,
    read: impl Fn(Written) -> Option<Read>,
) -> Result<Read, GameError> {
    let wrong = || {
        invalid(format!(
            "`{name}` is {}, but must be {wanted}",
            brief(&value.to_string())
        ))
    };
    Written::deserialize(value)
        .ok()
        .and_then(read)
        .ok_or_else(wrong)
}

fn status_named(name: String) -> Option<Status> {
    [Status::Playing, Status::Won, Status::Lost]
        .into_iter()
        .find(|status| name.eq_ignore_ascii_case(&status.to_string()))
}

fn as_text(digits: Vec<u32>) -> Option<String> {
    digits
        .into_iter()
        .map(|digit| char::from_digit(digit, 10))
        .collect()
}

fn check_answer(rules: &Rules, answer: &str) -> Result<(), String> {
    if answer.len() != rules.length() {
        return Err(format!(
            "`answer` has {} digits, but must have {}",
            answer.len(),
            rules.length()
        ));
    }
    rules
        .check_secret(answer)
        .map_err(|error| error.to_string())
}

fn settled_status(
    status: Status,
    made: u32,
    remaining: u32,
    allowed: u32,
) -> Result<Status, String> {
    // A win may be saved with its unused guesses, or with none.
    let given_up = status == Status::Won && remaining == 0 && made <= allowed;
    match status {
        _ if made.checked_add(remaining) != Some(allowed) && !given_up => Err(format!(
            "`guesses_made` ({made}) and `guesses_remaining` ({remaining}) must add up to {allowed}"
        )),
        Status::Won if made == 0 => {
            Err("a game that is won must have a `guesses_made` of 1 or more".to_owned())
        }
        Status::Lost if remaining > 0 => Err(format!(
            "a game that is lost must have a `guesses_remaining` of 0, not {remaining}"
        )),
        // The package saves this after a last guess of the wrong length.
        Status::Playing if remaining == 0 => Ok(Status::Lost),
        _ => Ok(status),
    }
}
