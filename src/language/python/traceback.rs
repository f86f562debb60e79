//! Tracebacks in a program's output.

const HEADER: &str = "Traceback (most recent call last):";

/// Output without its tracebacks, which quote the source and so could pass for the expected text.
pub fn without_tracebacks(text: &str) -> String {
    if !text.contains(HEADER) {
        return text.to_owned();
    }
    let mut kept = String::new();
    let mut inside = false;
    for line in text.split_inclusive('\n') {
        if let Some(start) = line.find(HEADER) {
            kept.push_str(&line[..start]);
            kept.push('\n');
            inside = true;
        } else if inside {
            // The frames are indented; the line that names the exception is not, and is the last.
            inside = line.starts_with(' ');
        } else {
            kept.push_str(line);
        }
    }
    kept
}

/// Output without the frames of our hook.
pub fn tidy_tracebacks(text: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| !line.starts_with("  File \"<gradeline>\""))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handled_traceback_goes_and_the_rest_stays() {
        let text = "Bill: Traceback (most recent call last):\n  File \"a.py\", line 2\n    print('Tip: 3')\nValueError: x\nBye\n";
        assert_eq!(without_tracebacks(text), "Bill: \nBye\n");
    }
}
