//! The words for a wrong drawing or layout.

use crate::fault::Layout;
use crate::text::counted;

pub fn drawing(expected: &str, actual: &str) -> String {
    let (wanted, drawn) = (expected.lines().count(), actual.lines().count());
    if wanted != drawn {
        return format!(
            "Your drawing has {}, but should have {wanted}.",
            counted(drawn, "row", "rows")
        );
    }
    let differs = |(one, other): (&str, &str)| one.trim() != other.trim();
    match expected.lines().zip(actual.lines()).position(differs) {
        Some(row) => format!("Row {} of your drawing is not as we expected.", row + 1),
        None => "The rows of your drawing are not lined up as we expected.\nCount the spaces at the start of each row.".to_owned(),
    }
}

pub fn problem(problem: Layout) -> String {
    match problem {
        Layout::StrayText => "This line has more on it than it should:".to_owned(),
        Layout::LinesJoined => "This line should be split, as a line break is missing:".to_owned(),
        Layout::Indented => "This line has too many spaces at its start:".to_owned(),
        Layout::BlankLines { expected, actual } => {
            format!("There should be {} above this line, not {actual}:", counted(expected, "blank line", "blank lines"))
        }
        Layout::LineEnd => "This line does not end as it should. Look for a space, or a line break too many or too few:".to_owned(),
    }
}
