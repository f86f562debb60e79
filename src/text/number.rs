//! Compares numbers as they were printed.

/// By spelling without a tolerance, by value with one.
pub fn agree(expected: &str, actual: &str, tolerance: Option<f64>) -> bool {
    expected == actual || tolerance.is_some_and(|tolerance| within(expected, actual, tolerance))
}

fn within(expected: &str, actual: &str, tolerance: f64) -> bool {
    // Floats cannot tell long whole numbers apart.
    if is_whole(expected) && is_whole(actual) {
        return match (expected.parse::<i128>(), actual.parse::<i128>()) {
            (Ok(a), Ok(b)) => a.abs_diff(b) as f64 <= tolerance,
            _ => false,
        };
    }
    let (Ok(a), Ok(b)) = (expected.parse::<f64>(), actual.parse::<f64>()) else {
        return false;
    };
    let float_error = if tolerance > 0.0 {
        2.0 * f64::EPSILON * a.abs().max(b.abs())
    } else {
        0.0
    };
    a.is_finite() && b.is_finite() && (a - b).abs() <= tolerance + float_error
}

pub fn is_whole(number: &str) -> bool {
    !number.contains(['.', 'e'])
}
