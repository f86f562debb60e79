//! The findings about a called function, its memory, and tests.

use super::values;
use super::words::{advises, says};
use crate::fault::Cause;
use crate::outcome::Finding;
use crate::text::{counted, excerpt};

/// `None` for a cause of another kind.
pub fn describe(cause: &Cause) -> Option<Finding> {
    Some(match cause {
        Cause::FunctionAskedForInput => advises(
            "Your function asked for input.",
            "Nothing is typed here, so it should work from its parameters. Leave asking to the main program.",
        ),
        Cause::FunctionStillWaiting { output } => {
            says("Your function should have returned, but it asked for more input.")
                .with_output(output)
        }
        Cause::FunctionReturnedEarly => {
            says("Your function returned, but it should have asked for more input.")
        }
        Cause::FunctionExited => advises(
            "Your function ended the whole program.",
            "It should return to its caller, or raise an error where the assignment says so.",
        ),
        Cause::NoSuchFunction {
            name,
            near,
            is_called,
            is_member,
        } => no_such_function(name, near.as_deref(), *is_called, *is_member),
        Cause::WrongSignature { name, found } => advises(
            format!(
                "Your `{name}` cannot be called in this way. We found:\n  {}",
                found
                    .iter()
                    .map(values::heading)
                    .collect::<Vec<_>>()
                    .join("\n  ")
            ),
            "Compare that with the assignment: the number of parameters, their types and their order.",
        ),
        Cause::MemoryError { summary, advice } => {
            advises(format!("Your program {summary}"), *advice)
        }
        Cause::MemoryLeak { is_file: true, .. } => advises(
            "Your program never closed the file that it opened here.",
            "Call fclose() on every path out of the function.",
        ),
        Cause::MemoryLeak { blocks, bytes, .. } => advises(
            format!(
                "Your program never freed the memory that it took here: {} in {}.",
                counted(bytes, "byte", "bytes"),
                counted(blocks, "block", "blocks")
            ),
            "Each malloc() needs a free(), and each new a delete, once the memory is no longer used.",
        ),
        Cause::UnsetVariable(None) => advises(
            "Your program crashed here because a variable was never set, most likely a pointer.",
            "That may seem to work at home, where it is often 0 by luck. Give each variable a value where you declare it.",
        ),
        Cause::UnsetVariable(Some(name)) => advises(
            format!("Your program uses `{name}` before it has a value."),
            "A variable does not start at 0 by itself, although it may seem to at home. Give it a value where you declare it.",
        ),
        Cause::UnsetMemory { is_taken_here } => advises(
            match *is_taken_here {
                true => "Your program uses memory that it took here, before that has a value.",
                false => "Your program uses memory from malloc() or new before that has a value.",
            },
            "New memory does not start at 0 by itself. Set every field and item first, and end each string with '\\0'.",
        ),
        Cause::NothingRaised { expected } => says(format!(
            "It should raise {expected}, but it raised nothing."
        )),
        Cause::OtherRaised { expected, raised } => says(format!(
            "It should raise {expected}, but it raised {raised}"
        )),
        Cause::WrongValue(wrong) => values::wrong_value(wrong),
        Cause::WrongOperands(operation) => says(format!(
            "With what the program returned, this is `{operation}`, which cannot be worked out."
        )),
        Cause::WrongKindOfValue(actual) => says(format!(
            "It returned {}, which is not the kind of value asked for.",
            actual.brief()
        )),
        Cause::SchemaMismatch {
            actual,
            path,
            problem,
        } => {
            let place = if path.is_empty() {
                String::new()
            } else {
                format!(" at {path}")
            };
            says(format!(
                "It returned {}, which is wrong{place}: {problem}.",
                actual.brief()
            ))
        }
        Cause::WrongExample {
            source,
            expected,
            actual,
        } => {
            let or_nothing = |text: &'_ str| {
                if text.is_empty() {
                    "(nothing)".to_owned()
                } else {
                    text.to_owned()
                }
            };
            let message = format!(
                "This example gives something else:\n  >>> {}",
                source.replace('\n', "\n  ... ")
            );
            says(message).comparing(&or_nothing(expected), &or_nothing(actual))
        }
        Cause::NoOwnTests => advises(
            "We found no tests in your test file.",
            "In Python, a test is a function whose name starts with `test_`. In Java, it is a method with `@Test`. In JavaScript, it is a call of `test` or `it`. In C and C++, it is a `TEST` or `TEST_CASE` of the course's framework.",
        ),
        Cause::OwnTestsDoNotLoad => advises(
            "Your test file cannot be loaded, so it catches no bugs.",
            "Run it yourself to see the error. Check that it uses only the names that the assignment gives.",
        ),
        Cause::OwnTestsFail(names) => advises(
            "Some of your tests fail on correct code, so no bug counts as caught.",
            "Compare what they expect with the assignment, and use only the names that it gives.",
        )
        .quoting(excerpt(&names.join("\n")).as_ref()),
        Cause::BugUnnoticed(bug) => advises(
            format!("All your tests pass on code with the bug \"{bug}\"."),
            "Add a test that this bug would fail.",
        ),
        Cause::TestFailed { summary, line } => says(summary).quoting(line.as_ref()),
        Cause::TestScored { score, most } => {
            let short = |points: &f64| (points * 100.0).round() / 100.0;
            says(format!(
                "This test gave your program {} out of {}.",
                short(score),
                short(most)
            ))
        }
        Cause::TestDoesNotCompile { error, line } => advises(
            format!("This test does not compile with your code: {error}"),
            "Compare the names, parameters and return types in your class with the assignment's.",
        )
        .quoting(Some(line)),
        Cause::TestSkipped { reason } => advises(
            format!("This test was skipped ({reason}), so it earns nothing."),
            "Check that what it tests is written, under the name in the assignment.",
        ),
        _ => return None,
    })
}

fn no_such_function(name: &str, near: Option<&str>, is_called: bool, is_member: bool) -> Finding {
    if name.contains("::") {
        return advises(
            format!("Your program declares `{name}`, but never defines it."),
            "A function needs a body, and a template needs that in its header. A static field needs a definition outside its class.",
        );
    }
    // One operator is no misspelling of another.
    if name.starts_with("operator") && name.ends_with(|sign: char| sign.is_ascii_punctuation()) {
        return advises(
            format!("Your program has no `{name}` for these operands."),
            "Define it as a public member of the class, or as a function beside it.",
        );
    }
    let is_class = name.starts_with(char::is_uppercase);
    let advice = match near {
        Some(near) if name.rsplit('.').next() == Some(near) => {
            format!(
                "There is a `{near}`, but this call cannot reach it. Check which class it is in, and that the class is inherited as public."
            )
        }
        Some(near) => {
            format!("It has `{near}`: the name must be exactly as in the assignment.")
        }
        None if is_member || name.contains('.') => {
            "Add it to the class, with exactly this name.".to_owned()
        }
        None if is_called && is_class => {
            "Define it with exactly this name, and hand in its file.".to_owned()
        }
        None => "Define it at the top level of the file, with exactly this name.".to_owned(),
    };
    let message = match name.split_once('.') {
        Some((class, member)) => format!("Your class `{class}` has no `{member}`."),
        None if is_member => format!("Your class has no method `{name}`."),
        None if is_called && is_class => {
            format!("Your program has no class or function `{name}`.")
        }
        None if is_called => format!("Your program has no function `{name}`."),
        None => format!("Your program defines no `{name}`."),
    };
    advises(message, advice)
}
